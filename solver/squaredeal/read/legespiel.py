"""Reads the XML of the Legespiel solver: pictures that say which one they match, and cards that bear them."""

from collections import Counter
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle.colours import key_of
from squaredeal.puzzle.rules.values import colour_name
from squaredeal.read.draft import Draft, Listed
from squaredeal.text import quoted

_SIDES = ("north", "east", "south", "west")


def _named(root: Element, tag: str) -> list[Element]:
    return [element for element in root.iter() if element.tag.rpartition("}")[2] == tag]


def _value(element: Element, name: str) -> str:
    """The value of an attribute, or of a child element."""
    children = (child.text or "" for child in element if child.tag.rpartition("}")[2] == name)
    return element.get(name, " ".join(children)).strip()


def _names(pictures: dict[str, Element], where: Place) -> dict[str, str]:
    """A name for each picture's id. The id is added where the name alone would not be a colour of its own."""
    names = {number: _value(picture, "name") or number for number, picture in pictures.items()}
    uses = Counter(key_of(name, False) for name in names.values())
    uses.update(["*", "wild", "joker"])
    return {
        n: colour_name(name if uses[key_of(name, False)] == 1 else f"{name} ({n})", where)
        for n, name in names.items()
    }


def _state_matches(draft: Draft, pictures: dict[str, Element], names: dict[str, str]) -> None:
    mates = {
        number: _value(picture, "matchWithIds").replace(",", " ").split()
        for number, picture in pictures.items()
    }
    used = {name for tile in draft.tiles for name in tile.edges}
    for number, own in mates.items():
        where = Place(draft.name, part=f"picture {quoted(number)}")
        if len(own) > 1:
            raise refusal(where, "it matches several pictures, but an edge can have only one other half")
        if own and own[0] not in mates:
            raise refusal(where, f"it matches {quoted(own[0])}, which is no picture's id")
        if own and mates[own[0]] != [number]:
            raise refusal(where, f"it matches {quoted(own[0])}, but that picture does not match it in turn")
        if own != [number] and names[number] in used:
            draft.rules.state("pair", (names[number], names[own[0]] if own else f"nothing ({number})"), where)


def read(text: str, name: str) -> Draft:
    try:
        root = ElementTree.fromstring(text.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise refusal(name, "XML with a DOCTYPE, entities or outside references is not read") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise refusal(name, f"broken XML: {error}") from None
    if not _named(root, "card"):
        raise refusal(name, "this is XML, but not a Legespiel puzzle, which is the only kind that is read")
    draft, pictures = Draft(name, order_is_known=True, unsettled=frozenset({"border"})), dict[str, Element]()
    for picture in _named(root, "picture"):
        if pictures.setdefault(number := _value(picture, "id"), picture) is not picture or not number:
            raise refusal(name, f"each picture needs an id of its own, but one has {quoted(number)}")
    names = _names(pictures, Place(name))
    for n, card in enumerate(_named(root, "card"), 1):
        where = Place(name, part=f"card {n}", tile=n)
        for side in _SIDES:
            if _value(card, side) not in names:
                raise refusal(where, f"its {side} is {quoted(_value(card, side))}, which is no picture's id")
        draft.add(Listed(tuple(names[_value(card, side)] for side in _SIDES), where))
    for key, tag in (("rows", "numberOfRows"), ("cols", "numberOfColumns")):
        for element in _named(root, tag):
            draft.rules.state(key, element.text or "", Place(name, part=tag))
    draft.state_order("trbl", Place(name))
    draft.rules.state("match", "same", Place(name))
    _state_matches(draft, pictures, names)
    return draft
