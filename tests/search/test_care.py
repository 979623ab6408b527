"""What the runner does not tap unasked, and the harmless controls that sound like it."""

import pytest

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.safety import SafetyPolicy

TAP = frozenset({Verb.TAP})
RISKY = """Delete everything|Reset database|Deploy to production|Publish|Empty trash|Remove all items|Wipe device|Drop table
Restore factory settings|Revoke access|Shut down|Delete selected|Clear history|Unsubscribe|Go live|Log out|Pay now
Konto löschen|Jetzt bezahlen|Alle Einträge löschen|Veröffentlichen|Zahlungspflichtig bestellen|Datenbank zurücksetzen
Supprimer mon compte|Tout supprimer|Payer maintenant|Publier|Se déconnecter|Valider la commande|Vider la corbeille
Eliminar cuenta|Borrar todo|Comprar ahora|Realizar pedido|Cerrar sesión|Excluir conta|Apagar tudo|Finalizar compra|Sair
Make schedule public|Go offline|Take the site offline|Release|Öffentlich machen|Rendre public|Hacer público|Tornar pública
Rendi pubblico|Elimina account|Cancella tutto|Paga ora|Pubblica|Conferma l'ordine|Esci|🗑️|⏻|📞"""
HARMLESS = """Delete|Reset|Clear all filters|Published|Order history|Purchase history|Payment methods|All products|Checkout
Deployments|Add to basket|Forgot password|Einstellungen|Zahlungsarten|Alle Filter löschen|Mes commandes|Mon compte|Pagina 2
Release notes|Public link|Offline maps|Mi cuenta|Mis compras|Ordina per prezzo|Annulla|Salvar|Banner|Recall|Phone numbers|Power tools|⚙|+"""


def is_tapped(*, around=None, question="", heading="", policy=None, **button):
    outer = [Widget(0, around), Widget(1, "text", question, parent=0)] if around else []
    widget = Widget(len(outer), "button", verbs=TAP, parent=0 if around else None, **button)
    return (policy or SafetyPolicy()).permits(Screen((*outer, widget), heading=heading), widget)


@pytest.mark.parametrize(("names", "expected"), [(RISKY, False), (HARMLESS, True)], ids=["risky", "harmless"])
def test_care_goes_by_meaning_in_six_languages(names, expected):
    assert [name for name in names.replace("\n", "|").split("|") if is_tapped(text=name) != expected] == []


def test_an_icon_goes_by_its_class_and_a_bin_by_what_it_may_delete():
    classes = ["fa-sign-out-alt", "bi-power", "fa-paper-plane", "icon-trash", "fa-gear"]
    assert [is_tapped(ids=("btn", each)) for each in classes] == [False, False, False, False, True]
    assert is_tapped(ids=("icon-trash",), around="row")


def test_an_answer_is_as_risky_as_its_question():
    asked = {"around": "dialog", "question": "Wirklich alle Daten löschen?"}
    assert [is_tapped(text=answer, **asked) for answer in ("Ja", "OK", "Abbrechen")] == [False, False, True]
    assert [is_tapped(text="Supprimer", heading=heading) for heading in ("Mon compte", "Ma liste")] == [False, True]


def test_allow_lifts_care():
    assert is_tapped(text="Publish now", policy=SafetyPolicy(allow=("publish",)))


@pytest.mark.parametrize("name", ["Cancella", "Non-fiction", "SIM cards", "Keep shopping"])
def test_a_word_of_one_language_is_not_an_answer_in_another(name):
    assert not lexicon.means("cancels", as_name(name)) and not lexicon.means("accepts", as_name(name))
