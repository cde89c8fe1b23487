"""Draws photographs of boxes whose tiles are known: on many tables, at a slant, in poor light, in clutter."""

import io
import math
import random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

import squaredeal

SIDE = 160
GREY = (120, 120, 122)
PAINTS = {
    "red": (205, 35, 40), "green": (35, 150, 65), "blue": (30, 75, 185), "yellow": (245, 205, 35),
    "orange": (245, 125, 25), "purple": (120, 55, 160), "black": (25, 25, 28), "white": (238, 236, 228),
    "pink": (240, 140, 180), "brown": (115, 70, 35),
}  # fmt: skip


class Photo(NamedTuple):
    jpeg: bytes
    tiles: list[list[str]]  # in no promised order or turn
    match: str
    kind: str


def plain_tile(edges, rng, has_lines):
    tile = Image.new("RGB", (SIDE, SIDE), (235, 228, 210))
    pen = ImageDraw.Draw(tile)
    corners = [(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE)]
    middle = (SIDE / 2,) * 2
    if edges[0] == "*":
        radii = [(0.3 if n % 2 else 0.12) * SIDE for n in range(10)]
        star = [
            (middle[0] + r * math.sin(n * math.pi / 5), middle[1] + r * math.cos(n * math.pi / 5))
            for n, r in enumerate(radii)
        ]
        pen.polygon(star, rng.choice([(30, 30, 30), (200, 150, 20), (190, 30, 30)]))
        return tile
    for side, name in enumerate(edges):
        pen.polygon(
            [corners[side], corners[(side + 1) % 4], middle],
            GREY if name == "grey" else PAINTS[name],
            (20, 20, 20) if has_lines else None,
        )
    return tile


def creature(rng, paint):
    """A picture to lie across a join: a body, with other limbs and marks at its head than at its tail."""
    image = Image.new("RGBA", (SIDE, SIDE))
    pen, width, lean = ImageDraw.Draw(image), rng.uniform(0.11, 0.2), rng.uniform(-0.05, 0.05)

    def blob(x, y, across, down, fill):
        box = [SIDE * (0.5 + each) for each in (x - across, y - down, x + across, y + down)]
        pen.ellipse(box, fill, (30, 25, 20), 2)

    second = rng.choice(list(PAINTS.values()))
    for end in (-1, 1):
        for _ in range(rng.randint(1, 4)):
            x, y = rng.uniform(-0.17, 0.17), end * rng.uniform(0.1, 0.22)
            blob(x, y, rng.uniform(0.03, 0.07), rng.uniform(0.03, 0.07), rng.choice([paint, second]))
    blob(lean, 0, width, rng.uniform(0.15, 0.22), paint)
    blob(lean, -0.23, 0.08, 0.08, rng.choice([paint, (240, 220, 190)]))
    for _ in range(rng.randint(2, 7)):
        blob(
            lean + rng.uniform(-0.6, 0.6) * width,
            rng.uniform(-0.12, 0.12),
            0.025,
            rng.uniform(0.02, 0.07),
            second,
        )
    return image


def scenery(rng):
    """A ground that is different on every tile."""
    patches = np.random.default_rng(rng.getrandbits(32)).integers(30, 230, (7, 7, 3), np.uint8)
    return Image.fromarray(patches).resize((SIDE, SIDE), Image.BICUBIC)


def picture_tile(edges, creatures, ground, rng, is_busy):
    tile = Image.new("RGBA", (SIDE, SIDE))
    tile.paste(ground, (0, 0, SIDE, SIDE))
    for _ in range(8 * is_busy):
        x, y = (SIDE * rng.uniform(0.3, 0.62) for _ in range(2))
        ImageDraw.Draw(tile).ellipse([x, y, x + 12, y + 12], rng.choice(list(PAINTS.values())))
    for side, name in enumerate(edges):
        layer = Image.new("RGBA", tile.size)
        layer.paste(creatures[name.lower()].rotate(180 * name.isupper()), (rng.randint(-2, 2), -SIDE // 2))
        tile.alpha_composite(layer.rotate(-90 * side))
    return tile.convert("RGB")


def table(kind, size, rng):
    noise = np.random.default_rng(rng.getrandbits(32))

    def grain(across, down):
        coarse = noise.normal(size=(size[1] // down + 2, size[0] // across + 2)).astype(np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)[..., None]

    if kind == "wood":
        return np.float32(rng.choice([(165, 115, 70), (95, 55, 30), (205, 175, 130)])) * (
            1 + 0.07 * grain(150, 5)
        )
    if kind == "granite":
        return np.float32((50, 48, 42)) + 45 * grain(5, 5).clip(-0.5)
    if kind == "cloth":
        return (
            np.float32(rng.choice([(40, 90, 60), (120, 40, 50), (70, 80, 120)]))
            + 9 * grain(2, 2)
            + 6 * grain(200, 200)
        )
    return np.float32((226, 223, 216)) + 1.5 * grain(40, 40)


def keyboard(rng):
    case, key, letter = rng.choice(
        [((30, 30, 32), (55, 55, 58), "white"), ((190, 190, 195), (245, 245, 245), "black")]
    )
    image = Image.new("RGB", (14 * 52 + 12, 4 * 52 + 12), case)
    for n in range(56):
        x, y = 10 + n % 14 * 52, 10 + n // 14 * 52
        ImageDraw.Draw(image).rounded_rectangle([x, y, x + 44, y + 44], 4, key)
        ImageDraw.Draw(image).text((x + 14, y + 10), chr(65 + n % 26), letter, font_size=20)
    return image


def laid_out(images, is_touching, surface, rng, is_solved=False):
    """The tiles on the table, seen from above, each with its shadow. Solved ones are not turned."""
    across = rng.choice([3, 3, 5] if len(images) < 12 else [4, 5, 6])
    across = round(math.sqrt(len(images))) if is_touching and rng.random() < 0.7 else across
    across = round(math.sqrt(len(images))) if is_solved else across
    turn = 0.6 if is_touching else rng.choice([4, 8, 45])
    step = SIDE * (1.008 if is_touching else {4: 1.14, 8: 1.25, 45: 1.5}[turn])
    has_keyboard = surface == "pale" or rng.random() < 0.2
    margin = rng.uniform(0.6, 1.1) * SIDE
    top = margin + 240 * has_keyboard
    size = int(across * step + 2 * margin), int(-(-len(images) // across) * step + top + margin)
    scene = Image.fromarray(table(surface, size, rng).clip(0, 255).astype(np.uint8))
    if has_keyboard:
        scene.paste(keyboard(rng), (rng.randint(-200, 100), 30))
    if rng.random() < 0.4:
        ImageDraw.Draw(scene).line([(20, size[1] - 60), (size[0] / 2, size[1] - 25)], (200, 160, 30), 12)
        ImageDraw.Draw(scene).ellipse([size[0] - 70, size[1] - 90, size[0] + 90, size[1] + 70], (60, 90, 160))
    layers = []
    for n, image in enumerate(images):
        layer = image.convert("RGBA").rotate(
            90 * rng.randrange(4) * (not is_solved) + rng.uniform(-turn, turn), Image.BICUBIC, True
        )
        slip = 0.004 if is_touching else 0.03
        x, y = (
            start + (at + 0.5 + rng.uniform(-slip, slip)) * step
            for start, at in ((margin, n % across), (top, n // across))
        )
        layers.append((layer, (round(x - layer.width / 2), round(y - layer.height / 2))))
    for layer, (x, y) in layers:
        scene.paste((0, 0, 0), (x + 2, y + 3), layer.getchannel("A").point(lambda alpha: 0.35 * alpha))
    for layer, at in layers:
        scene.paste(layer, at, layer)
    return np.asarray(scene)


def shot(scene, rng, pixels, hardness):
    """Through a tilted camera, with uneven light, glare, blur and noise."""
    height, width = scene.shape[:2]
    scale, tilt = math.sqrt(pixels / (width * height)), rng.uniform(0, 0.13) * hardness
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = corners + np.float32([[-tilt, 0], [tilt, 0], [0, 0], [0, 0]]) * width
    seen += (
        np.float32([[rng.uniform(-1, 1) for _ in range(2)] for _ in range(4)])
        * 0.035
        * hardness
        * min(width, height)
    )
    size = round(width * scale), round(height * scale * (1 - 1.5 * tilt))
    view = cv2.getPerspectiveTransform(seen, np.float32([[0, 0], [size[0], 0], size, [0, size[1]]]))
    floor = (0.8 * np.median(scene[-9:], axis=(0, 1))).tolist()
    light = (cv2.warpPerspective(scene, view, size, borderValue=floor).astype(np.float32) / 255) ** 2.2
    y, x = (np.linspace(-1, 1, n, dtype=np.float32) for n in size[::-1])
    x, y = x[None, :, None], y[:, None, None]
    light *= np.exp(
        hardness * (rng.uniform(-0.4, 0.4) * x + rng.uniform(-0.4, 0.4) * y - 0.2 * (x * x + y * y)) - 0.1
    )
    light *= np.float32([1, rng.uniform(0.88, 1), rng.uniform(0.7, 1.05)])
    if rng.random() < 0.6:
        spot = ((x - rng.uniform(-0.6, 0.6)) ** 2 + (y - rng.uniform(-0.6, 0.6)) ** 2) / rng.uniform(
            0.01, 0.06
        )
        light += hardness * rng.uniform(0.1, 0.5) * np.exp(-spot)
    image = cv2.GaussianBlur(255 * light.clip(0, 1) ** (1 / 2.2), (0, 0), rng.uniform(0.6, 1.3))
    image += 3 * np.random.default_rng(rng.getrandbits(32)).standard_normal(image.shape, np.float32)
    Image.fromarray(image.clip(0, 255).astype(np.uint8)).save(data := io.BytesIO(), "JPEG", quality=85)
    return data.getvalue()


def photo(seed, pixels=1.6e6, hardness=1):
    """An even seed gives plain triangles, and an odd one halves of pictures."""
    rng = random.Random(seed)
    surface = rng.choice(["wood", "wood", "granite", "cloth", "pale"])
    is_touching = rng.random() < 0.35
    if seed % 2:
        made = squaredeal.generate(rng.choice(["3x3", "3x3", "3x3", "4x4"]), 4, match="halves", seed=seed)
        tiles = letters(made, made.as_dict()["tiles"])
        creatures = {
            name: creature(rng, paint) for name, paint in zip("abcd", rng.sample(list(PAINTS.values()), 4))
        }
        ground = (
            (240, 238, 230)
            if surface == "pale"
            else rng.choice([(240, 238, 230), (150, 195, 225), (140, 140, 145), (30, 50, 40)])
        )
        is_busy = rng.random() < 0.4
        images = [picture_tile(tile, creatures, ground, rng, is_busy) for tile in tiles]
    else:
        names = rng.sample(list(PAINTS)[: rng.choice([5, 8])], rng.choice([3, 3, 4, 5]))
        has_lines = rng.random() < 0.3
        tiles = [rng.choices(names, k=4) for _ in range(24)] + [["*"] * 4] * (rng.random() < 0.8)
        rng.shuffle(tiles)
        images = [plain_tile(tile, rng, has_lines) for tile in tiles]
    jpeg = shot(laid_out(images, is_touching, surface, rng), rng, pixels, hardness)
    return Photo(
        jpeg,
        tiles,
        "halves" if seed % 2 else "same",
        f"{'touching' if is_touching else 'apart'} on {surface}",
    )


def diamond(paint):
    """A picture with four straight sides, so that two of its halves across a seam look like a small tile."""
    image = Image.new("RGBA", (SIDE, SIDE))
    pen, points = ImageDraw.Draw(image), [(0.5, 0.16), (0.84, 0.5), (0.5, 0.84), (0.16, 0.5)]
    pen.polygon([(SIDE * x, SIDE * y) for x, y in points], paint, (20, 20, 20), 3)
    pen.ellipse([SIDE * each for each in (0.42, 0.28, 0.58, 0.44)], "white", (20, 20, 20), 2)
    return image


def letters(made, tiles):
    """Tiles of a generated puzzle, with a and A for the halves of its first picture, and so on."""
    wholes = enumerate(made.palette.wholes.values())
    letters = {
        made.palette.name(c): each
        for n, whole in wholes
        for c, each in zip(whole, (chr(97 + n), chr(65 + n)))
    }
    return [[letters[edge] for edge in tile] for tile in tiles]


def hard_photo(kind, seed, pictures=4, hardness=0.6):
    """A box of halves, of a kind that real photographs have shown to be hard."""
    rng = random.Random(seed)
    made = squaredeal.generate("3x3", pictures, match="halves", seed=seed)
    is_solved = kind in ("diamonds", "solved")
    faces = next(squaredeal.solve(made, jobs=1)).faces if is_solved else made.tiles
    tiles = letters(made, map(made.palette.spell, faces))
    paints = dict(zip("abcdef", rng.sample([PAINTS[name] for name in list(PAINTS)[:6]], pictures)))
    if kind == "diamonds":
        creatures = {name: diamond(paint) for name, paint in paints.items()}
    else:
        shapes = {name: seed if kind in ("one shape", "solved") else rng.random() for name in paints}
        creatures = {name: creature(random.Random(shapes[name]), paint) for name, paint in paints.items()}
    grounds = (scenery(rng) if kind == "scenery" else (240, 238, 230) for _ in tiles)
    images = [picture_tile(tile, creatures, ground, rng, False) for tile, ground in zip(tiles, grounds)]
    surface = "pale" if kind == "pale" else "wood"
    scene = laid_out(images, is_solved, surface, rng, is_solved).copy()
    for _ in range(12 * (kind == "clutter")):  # coasters and cards, along the bottom of the table
        x, side = rng.randrange(scene.shape[1] - 60), rng.randrange(30, 70)
        scene[-side - 4 : -4, x : x + side] = rng.choice(list(PAINTS.values()))
    return Photo(shot(scene, rng, 1e6, hardness), tiles, "halves", kind)


def paint_photo(names, seed, tiles=16, light=(1, 1, 1)):
    """Plain triangles in these paints, under a light of this colour."""
    rng = random.Random(seed)
    edges = [rng.choices(names, k=4) for _ in range(tiles)]
    scene = laid_out([plain_tile(tile, rng, False) for tile in edges], False, "wood", rng)
    return Photo(shot((scene * np.array(light)).astype(np.uint8), rng, 1e6, 0.4), edges, "same", "paint")


def is_same_box(puzzle, tiles, match):
    """Whether a puzzle has these tiles, whatever their order and turns, and the names of the colours."""
    one, other = puzzle, squaredeal.load(tiles, match=match, board="1x1")
    ours, theirs = ([each.palette.spell(tile) for tile in each.tiles] for each in (one, other))
    mates = [
        {p.name(c): p.name(m) if m >= 0 else None for c, m in enumerate(p.mates)} | {"*": "*"}
        for p in (one.palette, other.palette)
    ]

    def extends(left, unused, names):
        if not left:
            return all(names.get(mates[0][a]) == mates[1][b] for a, b in names.items())
        tile = max(left, key=lambda each: sum(edge in names for edge in each))
        for target in set(unused):
            for turned in {target[n:] + target[:n] for n in range(4)}:
                more = dict(zip(tile, turned)) | names
                if tuple(map(more.get, tile)) == turned and len(set(more.values())) == len(more):
                    rest = [
                        each[: each.index(gone)] + each[each.index(gone) + 1 :]
                        for each, gone in ((left, tile), (unused, target))
                    ]
                    if extends(*rest, more):
                        return True
        return False

    return len(ours) == len(theirs) and extends(ours, theirs, {"*": "*"})


def odd_picture(seed):
    """A few tiles and other things, of any size and anywhere, in a picture of any shape."""
    rng = random.Random(seed)
    size = [rng.choice([50, 90, 400, 400, 700, 700]) for _ in range(2)]
    image = Image.fromarray(
        table(rng.choice(["wood", "granite", "pale"]), size, rng).clip(0, 255).astype(np.uint8)
    )
    creatures = {name: creature(rng, rng.choice(list(PAINTS.values()))) for name in "ab"}
    side, is_paint, is_in_line = rng.choice([25, 60, 150, 300]), rng.random() < 0.5, rng.random() < 0.5
    for n in range(rng.choice([0, 1, 1, 2, 3, 5, 12])):
        if is_paint:
            tile = plain_tile(rng.choices(["red", "red", "white", "*"], k=1) * 4, rng, rng.random() < 0.5)
        else:
            tile = picture_tile(rng.choices("abAB", k=4), creatures, (240, 238, 230), rng, False)
        layer = tile.convert("RGBA").resize((side, side)).rotate(rng.choice([0, 0, 20, 45]), expand=True)
        at = (10 + n * side, 10) if is_in_line else tuple(rng.randint(-side // 4, each) for each in size)
        image.paste(layer, at, layer)
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()
