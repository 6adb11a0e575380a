"""Prints the items as CSV. Every other answer names the wrong colour."""

THINGS = ("door", "kite", "boat", "sofa", "lamp", "coat", "tent", "bowl")
COLOURS = ("red", "green", "blue", "yellow", "black")

print("id,input,output,reference")
for number in range(len(THINGS) * len(COLOURS)):
    thing, colour = THINGS[number // len(COLOURS)], COLOURS[number % len(COLOURS)]
    named = COLOURS[(number + 2 * (number % 2)) % len(COLOURS)]
    print(f"{number},What colour is {thing} number {number}?,The {thing} is {named}.,{colour}")
