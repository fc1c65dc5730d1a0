"""Lengths as people write them: 85cm, 33.5in, 0,85 m, 2ft 9in."""

from __future__ import annotations

import re
import unicodedata

from server.files.text import InputError

UNITS_MM = {
    r"mm|millimet(?:re|er)s?": 1.0,
    r"cm|centimet(?:re|er)s?": 10.0,
    r"m|met(?:re|er)s?": 1000.0,
    r"in|inch|inches|\"|”|″": 25.4,
    r"ft|foot|feet|'|’|′": 304.8,
    r"studs?": 8.0,
}
NUMBER = r"(?:\d{1,6}[ -])?\d{1,2}/[1-9]\d?|\d{0,6}[.,]?\d{1,6}"
PART = re.compile(rf"({NUMBER})\s*([^\d\s.,]+)\.?\s*")


def parse_length_mm(text: str) -> float:
    words = re.sub(r"[¼½¾]", lambda part: " " + unicodedata.normalize("NFKC", part[0]), text)
    words = " ".join(words.replace("⁄", "/").lower().split())
    if re.fullmatch(NUMBER, words):
        raise InputError(f"{words} what? Add the unit: {words}mm, {words}cm, {words}m or {words}in.")
    parts = PART.findall(words)
    if not parts or PART.sub("", words):
        raise InputError(f'"{text}" is not a length. Write it like 85cm, 0.85m or 33.5in.')
    length_mm = sum(_part_mm(number, unit) for number, unit in parts)
    if length_mm <= 0:
        raise InputError(f'"{text}" is no length at all. Measure it again.')
    return length_mm


def _part_mm(number: str, unit: str) -> float:
    unit_mm = next((mm for names, mm in UNITS_MM.items() if re.fullmatch(names, unit)), None)
    if unit_mm is None:
        raise InputError(f'"{unit}" is not a unit of length. Use mm, cm, m, in or ft.')
    if fraction := re.fullmatch(r"(?:(\d+)[ -])?(\d+)/(\d+)", number):
        return (int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])) * unit_mm
    if unit_mm == 1 and re.fullmatch(r"[1-9]\d?[.,]\d{3}", number):  # nothing here is 1.2 mm long
        return float(re.sub(r"[.,]", "", number))
    return float(number.replace(",", ".")) * unit_mm


def parse_size_mm(text: str) -> tuple[float, float]:
    """1024x512mm, or 102 cm × 51 cm."""
    sides = [side.strip() for side in re.split(r"[x×*]|by", text.lower())]
    if len(sides) != 2:
        raise InputError(f'"{text}" is not a size. Write it like 1024x512mm.')
    depth_mm = parse_length_mm(sides[1])
    if re.fullmatch(NUMBER, sides[0]):
        sides[0] += PART.findall(sides[1])[0][1]
    return parse_length_mm(sides[0]), depth_mm
