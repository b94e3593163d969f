//! Every tuned constant of the step, with its unit and its reason, in the order of the stages.
//!
//! A change to any but those of the last section changes bits, and so needs a new
//! `SIMULATION_VERSION`. Bounds that only keep a number within its format stand beside their code.

use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};
use crate::math::precise::{Real, real};

// Bodies

/// A kinematic body that ends this near its target, in metres and radians, missed it by rounding.
pub const TARGET_TOLERANCE: Real = real!(0.00001);
/// A planar body returns to its plane at no more than this, in m/s.
pub const MAX_RETURN_SPEED: Real = Real::ONE;
/// The acceleration of that return, in m/s²: enough against friction, and steady against a wall,
/// where a fresh impact in each tick would let nothing sleep.
pub const RETURN_ACCELERATION: Real = real!(60);
/// A body rotates fast if it turns by more than this in a tick, in radians.
pub const FAST_TURN: Real = real!(0.15);
/// A body also rotates fast if its outline leaves its tangent by more than this in a tick, in metres.
pub const MAX_ARC_SAG: Real = real!(0.01);
/// The gyroscopic turns about two axes do not commute, so they alternate in pieces of about this
/// angle, in radians, and in no more pieces than the second constant.
pub const GYROSCOPIC_PIECE: Real = real!(0.2);
pub const MAX_GYROSCOPIC_PIECES: i32 = 32;

// Reuse of manifolds. It skips most of the narrow phase, and steadies tall stacks. The technique is
// Erin Catto's, from Box3D.

/// Two bodies keep their manifolds until they have moved this far against each other, in metres.
pub const MAX_DRIFT: Real = real!(0.004);
/// A small body's tolerance is its reach over this.
pub const REACH_PER_DRIFT: i32 = 16;
/// An outline may turn this many times as far as its body may shift.
pub const TURN_PER_DRIFT: i32 = 3;
/// The outline of a body that may rock turns by its tolerance over this. The lag of old levers would
/// drive a body that rocks by its own weight, or that a joint holds on a curved support.
pub const DRIFT_PER_ROCKING_TURN: i32 = 16;
/// Separations are tracked by sums of rounded steps, so they are measured again after this many ticks.
pub const MAX_DRIFT_TICKS: u16 = 16384;

// Pairs

/// The room to spare in a new enlarged box, in metres, unless half the body's reach is less.
pub const BOUNDS_SLACK: Real = real!(0.05);
/// A new enlarged box has room for this many more ticks of the present velocity.
pub const LOOKAHEAD_TICKS: i32 = 4;
/// The most room for those ticks, in metres.
pub const MAX_LOOKAHEAD: Real = real!(0.5);
/// A box is replaced once it has this many times the room of a new one. One that is left over from a
/// fast flight would pair its body with far too many.
pub const MAX_BOUNDS_EXCESS: i32 = 3;
/// A body that would enter more cells than this has the whole map as its one cell.
pub const MAX_CELLS_PER_BODY: u64 = 4096;

// Contacts

/// Contacts start this far before shapes touch, in metres, so that bodies do not meet while they
/// drift between two looks at their pair.
pub const SPECULATIVE_MARGIN: Real = real!(0.02);
/// The separation of a point that must never act, in metres. The format's greatest number is taken:
/// it stands for no point at all.
pub const OUT_OF_REACH: Narrow<DISTANCE> = Narrow::new(real!(60));
/// A point's weight in the centre of friction falls to zero at this much above the least
/// separation, in metres.
pub const FRICTION_BAND: Real = real!(0.004);
/// Impulses pass between manifolds whose normals have at least this cosine, about 18°.
pub const SAME_CONTACT_COSINE: Real = real!(0.95);
/// In matching manifolds, a cosine is worth this many metres between their centres. So distance only
/// breaks ties, and it counts up to the second constant, in metres.
pub const METRES_PER_COSINE: i32 = 65536;
pub const MAX_MATCH_DISTANCE: Real = real!(16);
/// Conservative advancement ends when two bodies are this near, in metres, or after so many steps.
pub const IMPACT_TOLERANCE: Real = real!(0.001);
pub const MAX_ADVANCEMENT_STEPS: u32 = 48;
/// The part of a tick by which a rocking cylinder's contact is taken ahead. A half would keep a
/// rocking up, and more lets it die down.
pub const ROCKING_LOOKAHEAD: Real = real!(0.75);
/// The greatest tilt for that, in radians. More could miss the point that is deepest now.
pub const MAX_ROCKING_TILT: Real = real!(0.02);
/// What rises no more than this above a floor is level with it, in metres.
pub const LEVEL_TOLERANCE: Real = real!(0.0002);
/// Contacts whose normals have at least this cosine, about 3°, support a body together.
pub const SAME_FLOOR_COSINE: Real = real!(0.9986);
/// A single point on a convex body is part of the floor within this cosine, about 0.1°.
pub const SAME_PLANE_COSINE: Real = real!(0.9999985);
/// A body lands if it closes on a floor by more than this in a tick, in metres.
pub const LANDING_TRAVEL: Real = real!(0.004);
/// A one-way body holds what meets it within this cosine, 60°, of its solid side.
pub const ONE_WAY_COSINE: Real = real!(0.5);
/// What lies deeper than this in a one-way body, in metres, is passing through it.
pub const ONE_WAY_DEPTH: Real = real!(0.02);
/// Locks have jammed a row whose response is below this, as that of a push 3° off a locked axis is.
pub const JAMMED_RESPONSE: Real = real!(0.003);
/// The least share of an impulse that the solver gives to the only body that can yield to it.
pub const MIN_YIELDING_SHARE: Real = real!(0.125);
/// A body on its way back to its plane does not bounce on a wall whose normal has more Z than this.
pub const RETURN_BOUNCE_COSINE: Real = real!(0.5);
/// A wall blocks that return if its normal has this much Z, and it is within the second constant,
/// in metres.
pub const RETURN_BLOCK_COSINE: Real = real!(0.7);
pub const RETURN_BLOCK_DISTANCE: Real = real!(0.002);

// Sleep

/// A supported body is idle below this speed, in m/s.
pub const IDLE_SPEED: Real = real!(0.008);
/// A small one must also take more than this many seconds to cover its reach.
pub const IDLE_SECONDS_PER_REACH: i32 = 4;
/// A body that nothing holds is idle below this speed, in m/s, which the API shows as zero.
pub const UNSUPPORTED_IDLE_SPEED: Real = real!(0.000007);
/// Changes of velocity below this, in m/s, are the solver's rounding.
pub const VELOCITY_NOISE: Real = real!(0.00002);
/// An idle body is gathering speed if its last tick's acceleration lies between these multiples of
/// the mean over its idle time. Settling and damping fall below, and trembling lies far above.
pub const MIN_STEADY_ACCELERATION: Real = real!(0.95);
pub const MAX_STEADY_ACCELERATION: i32 = 6;

// The solver's contacts

/// ω·h of a contact between dynamic bodies: 46 Hz at 240 sub-steps a second. The slow sway of a tall
/// stack is hardly reached by one pass, and the warm start then acts on it as an integrator. That is
/// stable only while the impulse scale exceeds half the bias rate, that is, while ω·h < √2.
pub const CONTACT_FREQUENCY: Real = real!(1.2);
/// ω·h of a contact with a body that does not yield, which has no sway of its own: 57 Hz.
pub const STATIC_CONTACT_FREQUENCY: Real = real!(1.5);
/// ζ of a contact. It is overdamped, so that overlap opens without a bounce.
pub const CONTACT_DAMPING_RATIO: Real = real!(4);
/// Overlap is pushed apart at no more than this, in m/s. The deep overlaps of one body share it, or
/// a clump that was spawned in one place would burst.
pub const MAX_PUSH_SPEED: Real = real!(1.5);
/// An overlap is deep once this many times its depth exceeds a body's inner radius.
pub const INNER_RADIUS_PER_DEEP_OVERLAP: i32 = 4;
/// A contact that slips slower than this, in m/s, has static friction.
pub const STICKING_SPEED: Narrow<SPEED> = Narrow::new(real!(0.01));
/// The same for a contact without a load yet: a body set down on a slope slips a little as it lands.
pub const LANDING_STICKING_SPEED: Narrow<SPEED> = Narrow::new(real!(0.15));
/// Gauss-Seidel rounds over a manifold's points. The second costs little, and stops boxes from walking.
pub const POINT_ROUNDS: usize = 2;
/// An impact gets this many more, since what is left of it would tip the body up.
pub const IMPACT_POINT_ROUNDS: usize = 6;
/// A manifold whose impulse leaps from nothing to more than this, in m/s, has taken an impact.
pub const IMPACT_IMPULSE: Narrow<SPEED> = Narrow::new(real!(0.25));
/// What each point keeps of an impact, in m/s, so that a load which lasts can build up from there.
pub const IMPACT_WARM_START: Narrow<SPEED> = Narrow::new(real!(0.01));

// Restitution

/// Slower impacts do not bounce, in m/s. It is a hair under ½, so that ½ itself does.
pub const BOUNCE_THRESHOLD: Narrow<SPEED> = Narrow::new(real!(0.499));
/// What still approaches after this many sweeps over the contacts meets without bouncing.
pub const MAX_BOUNCE_SWEEPS: u32 = 32;
/// Points that are this near, in metres, when the first one touches strike together with it.
pub const SIMULTANEOUS_SEPARATION: Real = real!(0.001);
/// The most Gauss-Seidel rounds over the points of one bounce.
pub const BOUNCE_ROUNDS: u32 = 16;

// Joints

/// The part of its error that a joint or a servo aims to undo in one sub-step.
pub const JOINT_BIAS_RATE: Real = real!(0.2);
/// The part of its rigid impulse that an iterative joint lets go. That makes it a spring of some
/// 60 Hz. It must exceed half the bias rate, for the reason given with [`CONTACT_FREQUENCY`].
pub const JOINT_IMPULSE_SCALE: Real = real!(0.11);
/// Any error may be undone this fast, in m/s.
pub const JOINT_CORRECTION_SPEED: Real = real!(3);
/// A large error may also be undone this many times a second, up to the second constant, in m/s.
pub const JOINT_CORRECTION_RATE: i32 = 8;
pub const MAX_JOINT_CORRECTION_SPEED: Real = real!(20);
/// A drawn-out joint may exceed those by `load · s / (this − s)`, with s the impulse scale. With 1
/// that would just make up for what it lets go, and less leaves a margin.
pub const DRAWN_OUT_MARGIN: Real = real!(0.9);
/// An iterative joint foresees its anchors' arcs up to this turn in a sub-step, in radians. Beyond it
/// they are left to the bias, which damps a whip.
pub const MAX_FORESEEN_TURN: Real = real!(0.1);
/// The least part θ of a sub-step at which a spring's force is taken. A soft spring keeps its energy
/// with next to none.
pub const MIN_SPRING_IMPLICITNESS: Real = real!(0.0625);
/// θ is this many times k·h²/m, up to 1, which a stiff spring needs to be stable.
pub const SPRING_IMPLICITNESS_RATE: i32 = 4;
/// A motor that asks for less than this, in m/s, lets its bodies sleep.
pub const MIN_DRIVING_SPEED: Real = real!(0.00003);

// Joints in lanes, which are measured once a tick

/// The most that a body may turn in a tick, in radians, while its inertia and the joint's axes stay frozen.
pub const MAX_WIDE_JOINT_TURN: Real = real!(0.25);
/// The same for a weld, which must not be seen to bend by the square of that.
pub const MAX_WIDE_WELD_TURN: Real = real!(0.04);
/// An angular row with a smaller response than this would lose too many of its 32 bits.
pub const MIN_WIDE_RESPONSE: Real = real!(0.25);

// The block solver

/// The compliance of a direct joint that has the whole mass of its system, about 2⁻¹⁴.
pub const DIRECT_JOINT_COMPLIANCE: Real = real!(0.00006);
/// The same of a direct contact point, about 2⁻⁷. It sinks by some micrometres under that, which is
/// enough for four points to share a load despite the rounding of their separations.
pub const DIRECT_CONTACT_COMPLIANCE: Real = real!(0.008);
/// The part of its overlap that a direct contact point undoes in a sub-step.
pub const DIRECT_CONTACT_BIAS_RATE: Narrow<RATIO> = Narrow::new(real!(0.25));
/// Direct friction turns against a slip that is faster than this, in m/s.
pub const DIRECT_SLIP_SPEED: Real = real!(0.0001);
/// Each row yields by its own response over this, 2²⁰, so that redundant rows have a solution.
pub const REGULARISATION: i32 = 1 << 20;
/// The most multiplications that one factorisation may take.
pub const MAX_FACTORISATION_WORK: u64 = 8_000_000;
/// No more rows are freed once a solve has done about this many multiplications.
pub const ACTIVE_SET_BUDGET: u64 = 16_000_000;
/// A solve may always factorise the first number of times, and never needs the second.
pub const MIN_FACTORISATIONS: u64 = 6;
pub const MAX_FACTORISATIONS: u64 = 48;
/// Rounds of Gauss-Seidel, for what the active set has left undone.
pub const FALLBACK_ROUNDS: u32 = 4;
/// A row that is held at a bound is freed once it is off by this, in m/s.
pub const ACTIVE_SET_TOLERANCE: Real = real!(0.00002);
/// Friction follows its load again only if that moves it by more than its limit over this.
pub const FRICTION_LIMIT_PER_TOLERANCE: i32 = 128;
/// No lever is longer than this many radii of gyration, which keeps each joint well conditioned.
pub const MAX_BLOCK_LEVERAGE: i32 = 256;
/// A body counts with at least this share when a joint chooses the length of its angular rows.
pub const MIN_LENGTH_SHARE: Real = real!(0.004);
/// The most times that a pass is solved again with the inertia that its impulses call for.
pub const MAX_STIFFNESS_RETRIES: u32 = 6;
/// The part of the implicit method's damping that a taut link is spared. Half is enough for a swing,
/// and leaves a chain twice as much of it.
pub const SPARED_DAMPING: Real = real!(0.5);
/// A taut direct link that turns this fast, in rad/s, is ringing after a snap and not swinging. It is
/// spared nothing, or it would throw its load.
pub const RINGING_SPEED: i32 = 8;
/// Two bodies can bear this much of a rod's geometric stiffness, as k·h²/m, without damping.
pub const BEARABLE_ROD_STIFFNESS: Real = real!(0.25);
/// Less damping across a rod than this, as c·h/m, is left out.
pub const MIN_ROD_DAMPING: Real = real!(0.001);
/// A rod counts as at least this long in its geometric stiffness, in metres.
pub const MIN_ROD_LENGTH: Real = real!(0.01);

// Rolling resistance

/// The spin speed that a limb loses, over the speed that friction could have taken. With a friction
/// of 0.5, a ball's coefficient of rolling resistance is about 0.02.
pub const LIMB_ROLLING_RESISTANCE: Real = real!(0.06);
/// The same for a limb that dangles, over the speed that gravity gives it.
pub const DANGLING_RESISTANCE: Real = real!(0.03);
/// Each round takes that resistance at least one joint farther: from a hand to the head, say.
pub const MAX_DANGLING_ROUNDS: u32 = 4;

// Integration

/// A body that ends this far from where it was foreseen, in metres, may have left its enlarged box.
pub const UNFORESEEN_TRAVEL: Real = real!(0.005);
/// A held body that turns by less than this in a tick, in radians, only trembles. It is spared the
/// gyroscopic effect, which would change its spin by about that part of itself.
pub const TREMBLING_TURN: Real = real!(0.0001);
/// A body's core has its inner radius over this.
pub const INNER_RADIUS_PER_CORE: i32 = 4;
/// A body is slender if its reach exceeds this many inner radii.
pub const SLENDER_RATIO: i32 = 4;
/// A slender body's core is swept once it travels its inner radius over this. Any other must sink
/// deep before its centre is in danger.
pub const INNER_RADIUS_PER_SLENDER_TRAVEL: i32 = 256;
/// A core slides along what is within its radius over this.
pub const CORE_RADIUS_PER_TOUCH: i32 = 8;
/// A core may go into a wall by its radius over this, which is rounding.
pub const CORE_RADIUS_PER_TOLERANCE: i32 = 1024;
/// A wall's turn is followed in pieces of about this angle, in radians, and in no more pieces than
/// the second constant.
pub const SWEEP_PIECE: Real = real!(0.1);
pub const MAX_SWEEP_PIECES: i32 = 32;

// Events

/// A contact ends when it bears no load and has opened this far, in metres, so that a trembling one
/// does not flicker.
pub const CONTACT_END_SEPARATION: Narrow<DISTANCE> = Narrow::new(real!(0.003));
/// A compound's child begins to touch with those that are at most this far ahead of it, in metres.
pub const CHILD_BEGIN_SEPARATION: Real = real!(0.0005);

// Threads. These change no bit.

/// With fewer awake bodies, waking other threads costs more than they save.
pub const MIN_BODIES_FOR_THREADS: usize = 500;
/// The least work that is worth a thread's fork, in each stage.
pub const GATHERED_BODIES_PER_FORK: usize = 256;
pub const PAIRS_PER_FORK: usize = 128;
pub const LOADED_BATCHES_PER_FORK: usize = 16;
pub const SOLVED_BATCHES_PER_FORK: usize = 12;
pub const INTEGRATED_BODIES_PER_FORK: usize = 64;
/// Work is cut into up to this many pieces for each thread, so that one that is done can take more.
pub const PIECES_PER_THREAD: usize = 4;
