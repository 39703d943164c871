"""Gateway methods: what the terminal, the panel and the bridges call."""
