"""Braces mark what has to go, and a bar ends a line. Many of the forms are as Whisper wrote them."""

import random
import re

import pytest

from autoclawd.app.domain.spoken_secrets import lines_without_secrets

SECRETS = """
The staging password is {marzipan7731}.
The staging password is {marzipan 7731}, and we need to add a health endpoint to the shop.
My password is {capital T R 0 U B 4 D O R ampersand 3}.
The Wi-Fi password is {correct horse battery staple, all lower case}.
The password for the admin account on staging is {swordfish}.
The password is, um, {Blue Falcon}. Can you fix the login page?
The password is {butterfly with a capital B}.
The password is {M as in Mike, A as in apple, R, 7}.
The password is {m-a-r-z-i-p-a-n}.
The password is {Peele at sign SSW0RD}.
The password is {P@ssw0rd!}
The password is {let me in}.
The password is {I love my dog 99}.
The password is {to be or not to be}, all one word.
The password is "{in the beginning}".
The password is {summer and then 2024}.
The password is {hunter two}, so try that.
The password's {marzipan}.
The passwords {summer 2024 with a capital S}.
The pass phrase is {purple monkey on a dishwasher}.
The seed phrase is {apple, river, about, cloud, tiger, lemon}.
The password has been changed to {Tiger Lily}.
I set the route password to {blue Falcon underscore 99 exclamation mark}.
Change the database password to {marzipan} and restart the server.
Log in as admin with password {102}.
Username is dana, password {marzipan}.
Use {swordfish} as the password.
{Marzipan7731} is the staging password.
password: {hunter2}
DB_PASSWORD={hunter2}
What's the password? It's {Open Sesame}.
What's the wifi password?|Hang on.|{Marzipan 7731}.|Thanks.
The staging password is|{marzipan 7731}.
The staging password is...|{Marzipan}.|We need to fix the footer.
The staging password is.|{Marzipan}.
The staging password|is {marzipan}.
The password is {marzipan.}|{7731}.|Got it.
The password is {correct horse}|{battery staple}.
The password is {M A R,}|{Z I P,}|{seven seven}.|Okay, next topic.
Let me give you the password.|It's {marzipan}.
{Marzipan7731}.|That's the password.
My PIN is {4821}.
My pin number is {four eight two one}.
The PIN for the company card is {forty-eight twenty-one}.
The door code is {4821 hash}.
The pin code for the alarm is {W509}.
The two factor code is {381 920}.
The code is {482913}.
What's your PIN?|{4-8-2-1}.
My Social Security number is {1-2-3-4-5-6-7-8-9}.
The card number is {4111111111111111111}|Expire 0928|CVV{123}
The card number is {4111 1111.}|{1111 1112}.
Put it on {4111 1111 1111 1111} please.
It's {four one one one, one one one one,}|{one one one one, one one one one}.
The API key is {SK-&-4F7XQ9}.
The API key for Stripe is {SK underscore live underscore 4 F 7}.
The token is {GHPD underscore X7K2M9}.
The client secret is {marzipan7731}.
Try {sk-ant-api03-AbCdEfGhIjKlMnOp} instead.
Das Passwort ist {Marzipan7731}.
Le mot de passe est {soleil 2024}.
我的密码是{abc12345}。
""".strip().splitlines()

TALK = """
The password is hashed with bcrypt.
The password field is too short.
The password is stored in plain text.
The password is wrong.
The password is incorrect, so the login fails.
The password is required.
The password is at least 12 characters.
The password is 8 characters long.
The password is twelve characters.
The password is in 1Password.
The password is SHA256 hashed.
The password is base64 encoded.
The password is case sensitive.
The password is leaking into the logs.
The password is visible on the settings page.
The password is never logged.
The password is reset every 90 days.
The password is hashed 10 times.
The password is DB_PASSWORD in the environment.
The password reset link is broken.
The password reset endpoint returns 500.
Passwords are hard.
I don't know what the password is. Deploy the shop tonight.
What's the password?|I have no idea.
I forgot my password.|We need to add a reset page.
Change the password to something stronger.
Set the password to expire after 90 days.
Change the password field to textarea.
Make the password minimum 12 characters.
Use bcrypt for the password.
Use an environment variable for the password.
The problem is the password.
Add a username and password field to the login form.
password: str
password = request.form["password"]
The token is expired.
The token is valid for 15 minutes.
The token limit is 4096.
The API key is in the env file.
The key is to keep it simple.
The secret is practice.
Pin it to version 3.11.
Pin React to 18.
The PIN is four digits.
The code is 2000 lines long.
The status code is 404.
The code is 500 when the cart is empty.
The build failed at 1767225600000.
Revert commit 9fceb02d0ae598e95dc970b74767f19372d61af8.
""".strip().splitlines()


@pytest.mark.parametrize("marked", SECRETS)
def test_a_secret_goes_and_its_sentence_stays(marked):
    expected = re.sub(r"\{.*?\}", "[redacted]", marked).split("|")
    assert lines_without_secrets(re.sub("[{}]", "", marked).split("|")) == expected
    assert lines_without_secrets(expected) == expected


@pytest.mark.parametrize("talk", TALK)
def test_talk_about_secrets_stays(talk):
    assert lines_without_secrets(talk.split("|")) == talk.split("|")


def test_any_mixture_of_words_keeps_its_lines():
    chance = random.Random(1)
    pieces = [*re.sub("[{}|]", " ", " ".join(SECRETS + TALK)).split(), *"\"'()_-–…,.:=@٣²İß", "[redacted]", "", "\n"]
    starts = ["password", "The password is", "password:", "What's the PIN?", "Use", "set the password to"]
    for _ in range(2000):
        lines = [" ".join([chance.choice(starts), *chance.choices(pieces, k=chance.randrange(5))]) for _ in range(2)]
        assert len(lines_without_secrets(lines)) == 2
