return { name = "rural", version = "1.0" }
