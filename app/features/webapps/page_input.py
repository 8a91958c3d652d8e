"""The mouse and the keyboard of a page, with no thought for what is under them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from playwright.async_api import Page

from autoclawd.app.features.webapps.values.webapps import Gesture, GestureKind, checked_key

BUTTONS: dict[int, Literal["left", "middle", "right"]] = {1: "left", 2: "middle", 3: "right"}
# Suggestions and masks listen to keys, so this many of the last letters are typed one by one.
KEYED_LETTERS = 24


async def write(page: Page, text: str) -> None:
    """A line break or a tab is text here. As a key, it would send the form or leave the field."""
    cut = max(0, len(text) - KEYED_LETTERS) if text.isprintable() else len(text)
    if cut:
        await page.keyboard.insert_text(text[:cut])
    if text[cut:]:
        await page.keyboard.type(text[cut:])


async def press(page: Page, key: str) -> None:
    await (page.keyboard.type(key) if len(key) == 1 else page.keyboard.press(key))


@asynccontextmanager
async def holding(page: Page, keys: str) -> AsyncIterator[None]:
    held = keys.split("+") if keys else []
    for key in held:
        await page.keyboard.down(key)
    try:
        yield
    finally:
        for key in held:
            await page.keyboard.up(key)


async def make(page: Page, gesture: Gesture) -> None:
    """The pointer is already there."""
    if gesture.kind is GestureKind.KEY:
        return await press(page, checked_key(gesture.key))
    if gesture.kind is GestureKind.TEXT:
        return await (page.keyboard.type if len(gesture.text) == 1 else page.keyboard.insert_text)(gesture.text)
    if gesture.kind is GestureKind.WHEEL:
        return await page.mouse.wheel(*gesture.by)
    async with holding(page, gesture.key and checked_key(gesture.key)):
        change = page.mouse.down if gesture.kind is GestureKind.DOWN else page.mouse.up
        await change(button=BUTTONS.get(gesture.button, "left"), click_count=gesture.count)
