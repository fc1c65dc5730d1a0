"""Setting a game up in the browser: camera, table, armies and house rules."""
