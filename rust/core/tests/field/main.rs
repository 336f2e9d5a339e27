//! Flow fields, checked against a plain Dijkstra search and by walking them.

mod costs;
mod directions;
mod goals;
mod oracle;
mod schedule;
mod sizes;
