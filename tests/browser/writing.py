"""What the composer's browser tests share."""


def box_of(page):
    """The composer's textarea, once its script has woken it."""
    page.wait_for_selector(".composer[data-awake]")
    return page.locator("textarea[name=body]")


def equipped_box_of(page):
    """The same, with the tools that are fetched on first use."""
    box_of(page).focus()
    page.wait_for_selector(".composer[data-equipped]")
    return box_of(page)


def select(box, words):
    box.evaluate(
        """(box, words) => {
            const at = box.value.indexOf(words);
            box.focus();
            box.setSelectionRange(at, at + words.length);
        }""",
        words,
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def kept_in_browser(page):
    return page.evaluate("JSON.stringify(Object.values(localStorage))")
