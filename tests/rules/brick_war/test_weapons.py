from tests.rules.brick_war.battle import Battle, blue, item, red, wall, water


def test_picking_up_costs_one_point_within_a_space():
    battle = Battle(red("Ann", 100, 100), items=(item("sniper", 132, 100), item("heavy", 100, 133)))
    battle.refuses("too-far", "pick-up", "Ann", item="heavy")
    battle.refuses("no-weapon-there", "pick-up", "Ann", item="light")
    battle.do("pick-up", "Ann", item="sniper")
    assert (battle.points, battle["Ann"].notes, battle.lying) == (6, ["sniper rifle"], ["heavy"])


def test_nothing_is_picked_up_through_a_wall():
    battle = Battle(red("Ann", 100, 100), items=(item("light", 125, 100),), walls=(wall(108, 0, 116, 200),))
    battle.refuses("blocked", "pick-up", "Ann", item="light")


def test_a_character_holds_one_weapon_and_two_with_a_holder():
    army = (red("Ann", 100, 100, weapon="light"), red("Amy", 100, 110, weapon="light", holder=True))
    battle = Battle(*army, items=(item("sniper", 110, 100), item("heavy", 110, 110)))
    battle.refuses("hands-full", "pick-up", "Ann", item="sniper")
    assert battle.do("pick-up", "Amy", item="sniper")["Amy"].notes == ["sniper rifle", "spare light weapon"]
    battle.refuses("hands-full", "pick-up", "Amy", item="heavy")


def test_special_creatures_hold_no_weapons():
    battle = Battle(red("Rex", 100, 100, kind="junior-creature"), items=(item("light", 120, 100),))
    battle.refuses("not-a-character", "pick-up", "Rex", item="light")


def test_putting_down_costs_one_point_within_a_space_and_hand_is_never_put_down():
    battle = Battle(red("Ann", 100, 100, weapon="light"), areas=(water(0, 0, 90, 200),))
    battle.refuses("too-far", "put-down", "Ann", to=(133, 100))
    battle.refuses("no-floor", "put-down", "Ann", to=(80, 100))
    battle.do("put-down", "Ann", to=(132, 100))
    assert (battle.points, battle.state.table.items[0].at.spot) == (6, (132, 100))
    battle.refuses("unarmed", "put-down", "Ann")


def test_switching_with_the_holder_costs_one_point():
    army = (
        red("Ann", 100, 100, weapon="melee", elite_pack=True, spare_weapon="sniper"),
        blue("Bob", 300, 100),
    )
    battle = Battle(*army).do("switch", "Ann")
    assert (battle.points, battle["Ann"].notes) == (6, ["sniper rifle", "spare melee weapon"])
    battle.refuses("no-spare", "switch", "Red sentry")
    assert battle.do("attack", "Ann", "Bob")["Bob"].health == 2


def test_switching_with_a_teammate_within_two_spaces():
    army = (red("Ann", 100, 100, weapon="light"), red("Amy", 164, 100, weapon="heavy"))
    battle = Battle(*army, red("Far", 100, 165, weapon="melee"), blue("Bob", 90, 90, weapon="melee"))
    battle.refuses("too-far", "switch", "Ann", "Far")
    battle.refuses("not-yours", "switch", "Ann", "Bob")
    battle.do("switch", "Ann", "Amy")
    assert (battle.points, battle["Ann"].notes, battle["Amy"].notes) == (
        6,
        ["heavy weapon"],
        ["light weapon"],
    )


def test_hand_is_never_swapped_unless_agreed():
    army = (red("Ann", 100, 100, weapon="light"), red("Amy", 120, 100))
    Battle(*army).refuses("unarmed", "switch", "Ann", "Amy")
    assert Battle(*army, switch_with_unarmed=True).do("switch", "Ann", "Amy")["Amy"].notes == ["light weapon"]


def test_a_player_slides_a_weapon_they_built_one_space_for_one_point():
    battle = Battle(items=(item("light", 100, 100, "red"), item("heavy", 200, 200, "blue")))
    battle.refuses("not-your-weapon", "slide", to=(210, 200), item="heavy")
    battle.refuses("too-far", "slide", to=(137, 100), item="light")
    assert (battle.do("slide", to=(132, 100), item="light").points, battle.state.table.items[0].at.x_mm) == (
        6,
        132,
    )


def test_a_weapon_does_not_slide_through_a_wall():
    battle = Battle(items=(item("light", 100, 100, "red"),), walls=(wall(108, 0, 116, 1000),))
    battle.refuses("blocked", "slide", to=(125, 100), item="light")


def test_a_weapon_belongs_to_who_built_it_and_to_who_lost_it_with_a_character():
    battle = Battle(red("Ann", 100, 100), items=(item("light", 110, 100, "blue"),))
    battle.do("pick-up", "Ann", item="light").do("put-down", "Ann")
    battle.refuses("not-your-weapon", "slide", to=(120, 100), item="dropped-1")
    battle.do("pick-up", "Ann", item="dropped-1").set("Ann", health=0)
    battle.do("slide", to=(120, 100), item="dropped-2").do("end-turn").do(
        "slide", to=(140, 100), item="dropped-2"
    )
    assert battle.state.table.items[0].at.x_mm == 140


def test_the_flag_is_a_melee_weapon_that_fills_the_hand_drops_on_death_and_never_slides():
    army = (red("Ann", 100, 100), blue("Bob", 132, 100, armour=True))
    battle = Battle(*army, items=(item("flag", 110, 100, "red"), item("light", 90, 100)))
    battle.refuses("not-your-weapon", "slide", to=(120, 100), item="flag")
    battle.do("pick-up", "Ann", item="flag").refuses("hands-full", "pick-up", "Ann", item="light")
    assert battle.do("attack", "Ann", "Bob")["Bob"].health == 4
    assert battle.next_round().set("Ann", health=0).lying == ["light", "flag"]
    battle.refuses("not-your-weapon", "slide", to=(120, 100), item="dropped-1")
