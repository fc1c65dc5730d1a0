from tests.rules.brick_war.battle import Battle, blue, crewed, red, unit

ANN = red("Ann", 100, 100, weapon="melee")


def kill(battle, *names, by="Ann"):
    for name in names:
        battle.set(name, health=1).do("attack", by, name, overruled=True).next_round()
    return battle


def crowd(*more, **settings):
    return Battle(ANN, *(blue(f"B{n}", 120, 100 + n) for n in range(4)), *more, **settings)


def test_the_body_leaves_the_field_and_its_weapons_stay():
    bob = blue("Bob", 120, 100, weapon="light", holder=True, spare_weapon="sniper")
    battle = Battle(ANN, bob).do("attack", "Ann", "Bob")
    assert (battle["Bob"].alive, battle["Bob"].health, battle["Bob"].pose) == (False, 0, None)
    assert [(item.kind, item.at.spot) for item in battle.state.table.items] == [
        ("light", (120, 100)),
        ("sniper", (120, 100)),
    ]


def test_hand_is_never_dropped():
    assert kill(crowd(), "B0").lying == []


def test_the_crew_die_with_their_vehicle_which_stays_as_a_wreck_with_their_weapons_beside_it():
    battle = kill(
        crowd(*crewed("Van", "blue", 300, 300, seats=2), blue("Bob", inside="Van", weapon="heavy")), "Van"
    )
    assert [battle[name].alive for name in ("Van", "Van driver", "Bob")] == [False] * 3
    assert (battle.spot("Van"), battle["Van"].notes) == ((300, 300, 0), ["wreck"])
    ((x, y),) = [item.at.spot for item in battle.state.table.items]
    assert 0 < max(abs(x - 300) - 32, abs(y - 300) - 16) <= 8.01


def test_riders_die_with_their_special_creature():
    battle = kill(
        crowd(blue("Rex", 300, 300, kind="senior-creature", riders=1), blue("Bob", inside="Rex")), "Rex"
    )
    assert (battle["Bob"].alive, battle["Rex"].pose) == (False, None)


def test_the_second_kill_makes_a_veteran_with_twelve_health_who_walks_six_without_rolling():
    battle = kill(crowd(), "B0")
    assert battle["Ann"].health == 5
    kill(battle, "B1")
    assert (battle["Ann"].health, battle["Ann"].max_health) == (12, 12)
    assert "veteran" in battle["Ann"].notes
    battle.refuses("no-roll-needed", "roll", "Ann")
    battle.refuses("too-far", "walk", "Ann", to=(297, 100))
    assert battle.do("walk", "Ann", to=(292, 100)).points == 5


def test_every_two_further_kills_restore_twelve():
    battle = kill(crowd(), "B0", "B1").set("Ann", health=4)
    assert kill(battle, "B2")["Ann"].health == 4
    assert kill(battle, "B3")["Ann"].health == 12


def test_kills_from_a_vehicle_count_for_its_driver_and_the_vehicle_gains_nothing():
    battle = Battle(*crewed("Jeep", "red", 100, 100), blue("Bob", 240, 100), blue("Ben", 240, 110))
    kill(battle.set("Ben", health=3), "Bob", by="Jeep")
    assert (battle["Jeep driver"].health, battle["Jeep"].health) == (12, 10)


def test_the_crew_of_a_destroyed_vehicle_count_but_not_the_vehicle():
    van = crewed("Van", "blue", 300, 300)
    assert kill(crowd(*van), "Van")["Ann"].counters == {"kills": 1}
    assert kill(crowd(*van, crew_kills_count=False), "Van")["Ann"].counters == {"kills": 0}


def test_only_enemy_characters_count_and_robots_and_creatures_are_characters():
    others = (red("Amy", 90, 100), blue("Rex", 300, 300, kind="junior-creature"))
    battle = crowd(*others, blue("Tin", 80, 80, kind="robot"), unit("Yeti", "green", 70, 70, kind="creature"))
    assert kill(battle, "Amy", "Rex")["Ann"].counters == {"kills": 0}
    assert kill(battle, "Tin", "Yeti")["Ann"].counters == {"kills": 2}


def test_a_special_creature_earns_no_kills():
    battle = kill(crowd(red("Rex", 200, 100, kind="junior-creature")), "B0", "B1", by="Rex")
    assert (battle["Rex"].health, battle["Rex"].counters) == (10, {})


def test_correcting_kills_makes_and_unmakes_a_veteran():
    battle = crowd().set("Ann", kills=2)
    assert (battle["Ann"].health, battle["Ann"].notes) == (12, ["melee weapon", "veteran"])
    assert battle.set("Ann", kills=1)["Ann"].notes == ["melee weapon"]
