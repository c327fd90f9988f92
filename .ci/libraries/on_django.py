"""django-idempotency-key with its defaults, but for receipts in Redis."""

import json
import os

import tasks
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, JsonResponse
from django.urls import path
from gunicorn.app.base import BaseApplication

REDIS = os.environ["REDIS_URL"]
settings.configure(
    SECRET_KEY="unused",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    MIDDLEWARE=["idempotency_key.middleware.IdempotencyKeyMiddleware"],
    CACHES={"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS}},
    IDEMPOTENCY_KEY={"STORAGE": {"CLASS": "idempotency_key.storage.CacheKeyStorage"}, "LOCK": {"LOCATION": REDIS}},
)


def view(request: HttpRequest) -> JsonResponse:
    if request.method == "GET":
        return JsonResponse(tasks.every(), safe=False)
    return JsonResponse(tasks.create(json.loads(request.body)["title"]), status=201)


urlpatterns = [path("tasks", view)]


class Gunicorn(BaseApplication):
    def load_config(self) -> None:
        self.cfg.set("bind", f"127.0.0.1:{os.environ['PORT']}")
        self.cfg.set("threads", 20)
        self.cfg.set("control_socket_disable", True)

    def load(self) -> WSGIHandler:
        return get_wsgi_application()


Gunicorn().run()
