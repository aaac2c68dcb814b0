"""The page, in Chromium."""

from playwright.sync_api import expect

TEXT = "🎉 We recieved it. She go to school every day."
RIGHT = "🎉 We received it. She goes to school every day."


def written(page, text, *underlined):
    page.fill("#text", text)
    expect(page.locator("mark")).to_have_text(list(underlined))
    return page.locator("#text")


def centre(page, word):
    box = page.locator("mark", has_text=word).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_type_accept_dismiss_and_undo(open_page):
    page = open_page()
    area, marks = page.locator("#text"), page.locator("mark")
    page.keyboard.type(TEXT)
    expect(marks).to_have_text(["recieved", "go"])
    page.mouse.click(*centre(page, "go"))
    expect(page.get_by_role("dialog")).to_contain_text("must agree with its subject")
    press(page, "Accept: went")  # an alternative
    expect(area).to_have_value(TEXT.replace("go", "went"))
    press(page, "Undo")
    expect(area).to_have_value(TEXT)

    page.mouse.click(*centre(page, "recieved"))
    press(page, "Dismiss")
    expect(marks).to_have_text(["go"])
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text("It is beautifull. ")
    expect(marks).to_have_text(["beautifull", "go"])  # it stays dismissed as it moves
    press(page, "Undo")
    press(page, "Undo")
    expect(marks).to_have_text(["recieved", "go"])

    press(page, "Accept all")
    expect(area).to_have_value(RIGHT)
    expect(page.get_by_role("status")).to_have_text("No suggestions")
    page.keyboard.press("Control+z")
    expect(area).to_have_value(TEXT)
    page.keyboard.press("Control+Shift+z")
    expect(area).to_have_value(RIGHT)


def test_the_keyboard_is_enough(open_page):
    page = open_page(color_scheme="dark")
    text = f"{TEXT} However the weather changes quickly."
    area = written(page, text, "recieved", "go", "However")
    for key in ("F8", "Delete", "Control+.", "Control+.", "Enter", "Shift+F8", "F8", "Escape"):
        page.keyboard.press(key)
    expect(area).to_have_value(text.replace("However", "However,"))
    expect(area).to_be_focused()
    expect(page.locator("mark")).to_have_text(["go"])
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 26)")


def test_the_dictionary_and_draft_outlive_the_page(open_page):
    page = open_page()
    area = written(page, TEXT, "recieved", "go")
    page.mouse.click(*centre(page, "recieved"))
    press(page, "Add to dictionary")
    page.reload()
    expect(area).to_have_value(TEXT)
    expect(page.locator("mark")).to_have_text(["go"])
    page.click("summary")
    press(page, "Remove recieved from the dictionary")
    expect(page.locator("mark")).to_have_text(["recieved", "go"])


def test_pasted_markup_stays_text(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    text = "<script>alert(1)</script>\n\nWe recieved <img src=x onerror=alert(2)> today."
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")
    expect(page.locator("mark")).to_have_text(["recieved"])
    expect(page.locator("#underlines > div")).to_have_text(text.split("\n"))
    expect(page.locator("body script, body img")).to_have_count(0)
    press(page, "Accept all")
    press(page, "Copy")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == text.replace("recieved", "received")


def test_an_input_method_is_left_to_finish(open_page):
    page = open_page()
    area, sent = written(page, "We recieved it.\n\n", "recieved"), []
    page.on("request", lambda request: sent.append(request.post_data_json["text"]))
    method = page.context.new_cdp_session(page)
    for letters in ("ni", "ni hao"):
        end = {"selectionStart": len(letters), "selectionEnd": len(letters)}
        method.send("Input.imeSetComposition", {"text": letters, **end})
        page.wait_for_timeout(1_100)
    method.send("Input.insertText", {"text": "你好"})
    expect(page.get_by_role("status")).to_have_text("1 suggestion")
    assert sent == ["We recieved it.\n\n你好"]
    press(page, "Undo")
    expect(area).to_have_value("We recieved it.\n\n")


def test_a_late_reply_lands_on_the_right_words(open_page):
    page, held = open_page(), []
    page.route("**/api/correct", lambda route: held.append(route))
    page.fill("#text", TEXT)
    while not held:
        page.wait_for_timeout(50)
    page.fill("#text", TEXT.replace("🎉 We recieved", "Yes, we got"))
    held[0].continue_()
    expect(page.locator("mark")).to_have_text(["go"])
    press(page, "Accept all")
    expect(page.locator("#text")).to_have_value("Yes, we got it. She goes to school every day.")


def test_on_a_phone(open_page):
    page = open_page(viewport={"width": 340, "height": 640}, has_touch=True, is_mobile=True)
    area = written(page, f"{'他说今天天气很好。' * 12}\n\n{TEXT}", "recieved", "go")
    assert area.evaluate("area => area.scrollHeight == area.clientHeight")  # both layers wrap alike
    page.touchscreen.tap(*centre(page, "recieved"))
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.get_by_role("button", name="Accept: received").tap()
    expect(page.locator("mark")).to_have_text(["go"])


def test_the_page_asks_for_the_key(open_page, locked_server):
    page = open_page(locked_server.url)
    page.fill("#text", TEXT)
    page.get_by_label("API key").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["recieved", "go"])


def test_a_page_of_another_origin_cannot_read_results(open_page, server, locked_server):
    page = open_page(f"{locked_server.url}/health")
    page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=""))
    page.goto(f"{locked_server.url}/blank")  # with no policy of its own to stop the request
    read = "url => fetch(url).then(reply => reply.status, error => error.name)"
    assert page.evaluate(read, f"{server.url}/v2/check?language=en&text=Hi") == "TypeError"
    assert page.evaluate(read, "/health") == 200


def test_the_api_docs_need_no_other_site(open_page, server):
    expect(open_page(f"{server.url}/docs").get_by_text("/api/correct")).to_be_visible()
