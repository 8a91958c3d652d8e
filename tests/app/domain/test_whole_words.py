"""What a phrase to forget matches."""

import pytest

from autoclawd.app.domain.forgetting import Phrase

# Each phrase, with texts that have it and texts that do not.
CASES = {
    "Tim": ("Ask Tim.|tim’s desk|Tim'll call|the Tims|tim_notes|'Tim'|d'Tim", "three times|Timothy|victim|time"),
    "Don": ("Don said|Don's|DON?", "I don't|I don’t|done|London|dones"),
    "C++": ("in C++.|C++17|c++'s", "Plan C|C#|C+|ABC++"),
    "C": ("Plan C|C's|C/C++", "C++|C#|c'est|Cs"),
    "C#": ("in C#,", "C++|Plan C"),
    ".NET": ("on .NET|ASP.NET", "net profit|.network"),
    "$500": ("only $500.", "500 people|$5000|$500,000"),
    "500": ("$500|500.", "1,500|1.500|5000|500.25"),
    "4.5": ("version 4.5", "45|14.5"),
    "555 1234": ("555-1234|5551234", "555 12345"),
    "Hi": ("Hi!", "his|this"),
    "PR": ("two PRs", "press"),
    "Ros": ("Ros's|Ros'", "Ross|roses"),
    "box": ("boxes|box's", "boxer"),
    "company": ("companies|company's|the companies' plans", "accompany"),
    "child": ("children|child's", "childhood"),
    "we'll": ("We’ll see", "well"),
    "O'Brien": ("O’Brien|OBrien|O'Briens", "Brien"),
    "Neil": ("Neil", "O'Neil"),
    "Zoë Müller": ("zoe-muller|Zoë\nMüller|Zoe\u0308 Mu\u0308l\u00adler", "Zoe and Muller"),
    "health check": ("the healthchecks", "healthy check"),
    "a long": ("a long way", "along"),
    "e-mail": ("email|E-Mails", "female"),
    "a.*b": ("a b", "a long b"),
    "Straße": ("STRASSE", "Strassenbahn"),
    "Иван": ("Иван сказал", "диван|Иванов"),
    "राम": ("राम ने|राम।", "रामायण|आराम"),
    "محمد": ("قال مُحَمَّد", "محمدية"),
    "価格": ("新しい価格ページ", "価値"),
    "Acme": ("これはAcmeです|ＡＣＭＥ", "Acmeist"),
    "かき": ("かきを", "かぎ"),
    "민수": ("민수가 왔다", "민숙이"),
    "ข้าว": ("กินข้าวแล้ว", "ขาว"),
}


@pytest.mark.parametrize("phrase", CASES)
def test_a_phrase_matches_whole_words_with_their_possessives_and_plurals(phrase):
    having, lacking = (texts.split("|") for texts in CASES[phrase])
    assert [text for text in (*having, *lacking) if Phrase(phrase).is_in(text)] == having


def test_a_phrase_does_not_run_from_one_field_into_the_next():
    assert not Phrase("blue logo").is_in("It is blue", "Logo")


def test_the_words_of_a_files_name_may_be_run_together():
    assert [Phrase("Acme").is_in_name(name) for name in ("AcmeDeal.pdf", "acme2.txt", "acmeist.txt")] == [1, 1, 0]
