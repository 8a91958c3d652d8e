"""Flask-Admin over a list of deliveries. Arguments: the database, and the port."""

import json
import sys
from pathlib import Path

from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="benchmark", SQLALCHEMY_DATABASE_URI=f"sqlite:///{sys.argv[1]}")
db = SQLAlchemy(app)


class Customer(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(100), nullable=False, unique=True)
    city = db.Column(db.String(100))

    def __str__(self):
        return self.name


class Delivery(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(100), nullable=False)
    crates = db.Column(db.Integer)
    customer_id = db.Column(db.ForeignKey(Customer.id))
    customer = db.relationship(Customer)


class CustomerView(ModelView):
    column_searchable_list = ("name",)


class DeliveryView(ModelView):
    form_ajax_refs = {"customer": {"fields": ["name"]}}  # noqa: RUF012


Admin(app).add_views(CustomerView(Customer, db), DeliveryView(Delivery, db))
with app.app_context():
    db.create_all()
    customers = json.loads(Path(__file__).with_name("customers.json").read_text())
    db.session.add_all(Customer(name=name, city=city) for name, city in customers.items())
    db.session.commit()
app.run("127.0.0.1", int(sys.argv[2]))
