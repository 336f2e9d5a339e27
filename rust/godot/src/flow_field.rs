//! `FlowField`: a script's handle on one field of a manager.
