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
