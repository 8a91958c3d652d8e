"""SQLAdmin over a list of tickets, behind a sign-in. Arguments: the database, and the port."""

import json
import sys
from pathlib import Path

import uvicorn
from sqladmin import Admin, ModelView
from sqladmin.authentication import AuthenticationBackend
from sqlalchemy import Boolean, Column, Enum, ForeignKey, Integer, String, Text, create_engine
from sqlalchemy.orm import Session, declarative_base, relationship
from starlette.applications import Starlette

TITLES = ("Printer jams", "Scanner is slow", "Laptop overheats", "Badge expired", "Monitor flickers", "Kettle leaks")
Base = declarative_base()


class Customer(Base):
    __tablename__ = "customer"
    id = Column(Integer, primary_key=True)
    name = Column(String)

    def __str__(self):
        return self.name


class Ticket(Base):
    __tablename__ = "ticket"
    id = Column(Integer, primary_key=True)
    title = Column(String, nullable=False)
    priority = Column(Enum("low", "normal", "urgent"), nullable=False)
    resolved = Column(Boolean, nullable=False, default=False)
    notes = Column(Text)
    customer_id = Column(ForeignKey(Customer.id))
    customer = relationship(Customer)


class TicketView(ModelView, model=Ticket):
    column_list = ("id", "title", "priority", "resolved")
    column_searchable_list = ("title",)
    form_ajax_refs = {"customer": {"fields": ["name"]}}  # noqa: RUF012


class CustomerView(ModelView, model=Customer):
    pass


class SignIn(AuthenticationBackend):
    async def login(self, request):
        form = await request.form()
        request.session["is_in"] = (form["username"], form["password"]) == ("clerk", "made-up password")
        return request.session["is_in"]

    async def authenticate(self, request):
        return request.session.get("is_in", False)


engine = create_engine(f"sqlite:///{sys.argv[1]}", connect_args={"check_same_thread": False})
Base.metadata.create_all(engine)
with Session(engine) as session, session.begin():
    customers = json.loads(Path(__file__).with_name("customers.json").read_text())
    session.add_all(Customer(name=name) for name in customers)
    session.add_all(Ticket(title=title, priority=("low", "urgent")[place % 2]) for place, title in enumerate(TITLES))
app = Starlette()
admin = Admin(app, engine, authentication_backend=SignIn("benchmark"))
admin.add_view(TicketView)
admin.add_view(CustomerView)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]))
