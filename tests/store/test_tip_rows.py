from livehouse import Simulation


def test_a_tip_that_has_been_read_shows_each_later_change_and_its_undoing():
    house = Simulation()
    store, key = house.store, house.tip("youtube", 500, username="Ann").key
    store.tip(key).lc = 1  # which is the reader's own copy
    assert (store.tip(key).lc, store.tip(key).name) == (500, "Ann")
    store.begin()
    store.db.execute("UPDATE viewers SET name = 'Anna'")
    assert store.tip(key).name == "Anna"
    store.rollback()
    assert store.tip(key).name == "Ann"


def test_a_tip_that_was_listed_for_thanks_is_the_readers_own_copy():
    house = Simulation()
    key = house.send(house.platform.tip("youtube", 500)).receipts[0].key
    [listed] = house.store.tips_to_thank("medium", 5)
    listed.lc = 1
    assert house.store.tip(key).lc == 500


def test_a_house_that_opens_sees_no_change_that_had_no_commit():
    house = Simulation()
    key = house.tip("youtube", 500).key
    house.store.begin()
    house.store.db.execute("UPDATE tips SET message = 'half written'")
    house.restart()
    assert house.store.tip(key).message == ""
