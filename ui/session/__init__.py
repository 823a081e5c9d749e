"""One visitor’s project and screen, their link, and the results remembered for them."""
