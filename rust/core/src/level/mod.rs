//! Turns the shapes of a level into cells.
