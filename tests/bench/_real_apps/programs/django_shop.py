"""Django's admin over a small shop, with TinyMCE for notes. Arguments: the database, and the port."""

import json
import sys
from pathlib import Path

import django
from django.conf import settings

settings.configure(
    DEBUG=True,
    SECRET_KEY="benchmark",
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    INSTALLED_APPS=[
        *(f"django.contrib.{name}" for name in "admin auth contenttypes sessions messages staticfiles".split()),
        "tinymce",
        "__main__",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    TINYMCE_DEFAULT_CONFIG={"height": 240, "menubar": False, "promotion": False, "license_key": "gpl"},
)
django.setup()
django.apps.apps.get_app_config("__main__").verbose_name = "Shop"

from django.contrib import admin  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.urls import path  # noqa: E402
from tinymce.models import HTMLField  # noqa: E402


class Named(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self):
        return self.name


class Customer(Named):
    city = models.CharField(max_length=100)


class Supplier(Named):
    city = models.CharField(max_length=100)


class Note(Named):
    body = HTMLField()


class Invoice(Named):
    name = models.CharField("number", max_length=100, unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    due = models.DateField(null=True, blank=True)
    paid = models.BooleanField(default=False)


admin.site.register([Customer, Supplier], list_display=["name", "city"], search_fields=["name"])
admin.site.register(Note)
admin.site.register(
    Invoice,
    list_display=["name", "customer", "amount", "due", "paid"],
    search_fields=["name", "customer__name"],
    autocomplete_fields=["customer"],
)
urlpatterns = [path("admin/", admin.site.urls)]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    for model in (Customer, Supplier, Note, Invoice):
        editor.create_model(model)
User.objects.create_superuser("clerk", password="made-up password")
for number, (name, city) in enumerate(json.loads(Path(__file__).with_name("customers.json").read_text()).items(), 1):
    customer = Customer.objects.create(name=name, city=city)
    Invoice.objects.create(name=f"INV-{number}0", customer=customer, amount=35 * number)
call_command("runserver", f"127.0.0.1:{sys.argv[2]}", use_reloader=False, skip_checks=True)
