// <retrylab-figure>: a run that its reader can play and change. Until it starts, or if it cannot, its children show.
import { Engine, fetched, prefersStillness } from "./engine.js";
import { View, sheetOf } from "./view.js";

class Figure extends HTMLElement {
  /** @type {View | undefined} */
  #view;
  #sightings = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    this.#sightings.disconnect();
    this.#start().catch((error) => this.#fail(error));
  });

  constructor() {
    super();
    // The arrows move its controls, and must not also turn mdBook's page.
    this.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  }

  connectedCallback() {
    this.#sightings.observe(this);
  }

  disconnectedCallback() {
    this.#sightings.disconnect();
    this.#view?.detach();
  }

  async #start() {
    const [engine, link] = await Promise.all([Engine.start(), this.#link()]);
    const figure = { link, toggles: this.#words("toggle"), isStill: prefersStillness() };
    const frame = await engine.ask({ figure }).catch((error) => {
      engine.stop();
      throw error;
    });
    if (!this.isConnected) return engine.stop();
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    // A page's own rem may be anything, so the figure sizes itself by --rem.
    root.adoptedStyleSheets = [sheetOf((frame.stylesheet ?? "").replace(/(-?[\d.]+)rem\b/g, "calc($1 * var(--rem, 16px))"))];
    this.#view ??= new View(root, { onFailure: (error) => this.#fail(error) });
    this.#view.attach(engine);
    this.#view.show(frame);
  }

  async #link() {
    const query = new URLSearchParams();
    const file = this.getAttribute("src");
    if (file) query.append("scenario", await (await fetched(file)).text());
    for (const [attribute, prefix] of [["set", ""], ["fault", "fault."], ["versus", "b."]]) {
      for (const [name, ...value] of this.#words(attribute).map((word) => word.split("="))) {
        query.append(prefix + name, value.join("="));
      }
    }
    return `/play/${this.getAttribute("scenario") ?? ""}?${query}`;
  }

  /** @param {string} attribute */
  #words(attribute) {
    return (this.getAttribute(attribute) ?? "").split(/\s+/).filter((word) => word !== "");
  }

  /** @param {Error} error */
  #fail(error) {
    this.#view?.detach();
    const note = document.createElement("p");
    note.textContent = `This figure cannot be played: ${error.message}`;
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    root.replaceChildren(document.createElement("slot"), note);
  }
}

if (!customElements.get("retrylab-figure")) customElements.define("retrylab-figure", Figure);
