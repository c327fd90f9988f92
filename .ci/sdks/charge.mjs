// One write through Stripe's library, with its default retries. The only address that it is given is the grader's.

import Stripe from "stripe";

const { hostname, port } = new URL(String(process.env.RETRYLAB_BASE_URL));
const stripe = new Stripe("dummy", { host: hostname, port, protocol: "http", telemetry: false });
await stripe.paymentIntents.create({ amount: 500, currency: "eur", description: process.env.RETRYLAB_TITLE });
