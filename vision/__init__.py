"""What lies at rest on the table: badges, walls and their changes. It reports and never decides."""
