//! The bits of an agent's state that its neighbours read with one load.

/// Agents of one stream are bound for the same place, so their ranks compare.
pub const STREAM: u32 = (1 << 14) - 1;
/// The stream of those who follow no field.
pub const LOOSE: u32 = STREAM;

pub const LAYERS_SHIFT: u32 = 14;
pub const LAYERS: u32 = 0xff << LAYERS_SHIFT;

/// Counts the clock's beats since the agent came to rest, was knocked back or began to surge.
pub const TIMER: u32 = 31 * BEAT;
pub const BEAT: u32 = 1 << 22;
pub const BEATS_A_SECOND: u64 = 30;

/// At its goal, or resting against the pile there. It no longer pushes anybody.
pub const SETTLED: u32 = 1 << 27;
/// Its arrival at the present goal has been reported.
pub const ARRIVED: u32 = 1 << 28;
/// Its velocity fades towards the one it wants, instead of being steered there.
pub const KNOCKED: u32 = 1 << 29;
/// Leaving a pile: those behind trust it to move, so that all start at once.
pub const SURGING: u32 = 1 << 30;
/// Its order is set aside for a velocity that the fight chose.
pub const DIVERTED: u32 = 1 << 31;

/// What a new goal or a new order wipes.
pub const PROGRESS: u32 = SETTLED | ARRIVED | SURGING | TIMER;
