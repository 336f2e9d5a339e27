//! Flow fields over the terrain.
