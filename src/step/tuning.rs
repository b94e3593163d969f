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
/// The outline of a body that can rock turns by its tolerance over this. The lag of old levers drives it
/// until it turns that far in a tick, which must be slower than `IDLE_SPEED`.
pub const DRIFT_PER_ROCKING_TURN: i32 = 128;
/// The same for a body with joints, which may hold it on a curved support.
pub const DRIFT_PER_JOINTED_TURN: i32 = 16;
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
/// A contact whose normal and lever have changed by less than this since it was last made, in radians
/// and metres, is not on its way along a curve.
pub const STEADY_CONTACT: Real = real!(0.000002);
/// A body skims a support, and no equal, if it takes more than this share of their contact.
pub const SUPPORT_SHARE: Real = real!(0.8);
/// The most that a contact is followed along a curve in a tick, in radians.
pub const MAX_CONTACT_TURN: Real = real!(1.5);
/// A contact that rocks fast is taken ahead by this much more of a tick, so that the errors of its linear
/// rates lose energy and gain none. It is fast from its body's reach over the second constant in a tick.
pub const ROCKING_LEAD: Real = real!(0.375);
pub const FAST_RUNS_PER_REACH: i32 = 8;
/// A line of contact on a jointed body stays one up to this turn about it in a tick, in radians.
pub const MAX_TREAD_TURN: Real = Real::ONE;
/// A body lies flat on a contact whose lever is this many times its centre's height over it.
pub const FLAT_LEVER_PER_HEIGHT: i32 = 2;
/// The rolling resistance of a rim that lies flat, over its friction.
pub const RIM_RESISTANCE: Real = real!(0.01);
/// Two lines with at least this cosine, about 5°, touch along their length.
pub const PARALLEL_COSINE: Real = real!(0.996);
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
/// A body on its way back to its plane does not bounce on a wall whose normal has more Z than this.
pub const RETURN_BOUNCE_COSINE: Real = real!(0.5);
/// A wall blocks that return if its normal has this much Z, and it is within the second constant,
/// in metres.
pub const RETURN_BLOCK_COSINE: Real = real!(0.7);
pub const RETURN_BLOCK_DISTANCE: Real = real!(0.002);

// Struck bodies

/// A struck body is collided again once it strays from its way by its inner radius over this. After a
/// bounce, a ball then meets its neighbour within 1° of the true normal. After a dead impact the bodies go
/// on together, as in every heap, and only need not pass through the next.
pub const INNER_RADIUS_PER_BOUNCED_DETOUR: i32 = 16;
pub const INNER_RADIUS_PER_DETOUR: i32 = 3;
/// The most impacts of one body that are followed in a tick.
pub const MAX_FORESEEN_IMPACTS: u8 = 4;
/// Impacts within this part of a tick are at one time.
pub const SAME_TIME: Real = real!(0.001);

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

// What each island needs

/// An iterative joint opens by this many times h·λ: about its impulse scale over its bias rate.
pub const JOINT_COMPLIANCE: Real = real!(0.6);
/// How far an iterative joint may open, in radii of gyration of its smaller body, and how far it may
/// bend, in radians. Beyond that its articulation is solved directly. The errors of a mechanism add up
/// to a sag that shows, and those of a figure such as a ragdoll do not.
pub const MECHANISM_SAG: [Real; 2] = [real!(0.04), real!(0.002)];
pub const FIGURE_SAG: [Real; 2] = [real!(0.25), real!(0.4)];
/// A joint between bodies that differ more in mass is not left to show its load first.
pub const MAX_JOINT_MASS_RATIO: i32 = 32;
/// A contact is solved directly if a body that cannot give way takes more than this share of it.
pub const MAX_HELD_SHARE: Real = real!(0.875);
/// A contact of a jointed body is solved directly if it has more restitution than this. Only there is the
/// energy of a rebound bounded, which joints and friction together could raise.
pub const MAX_JOINTED_RESTITUTION: Narrow<RATIO> = Narrow::new(real!(0.75));
/// A contact of a body with direct joints is solved directly if it would sink by more inner radii than
/// this. The mass behind it counts up to the second constant times its own.
pub const MAX_BACKED_DEPTH: Real = real!(0.05);
pub const MAX_BACKING: Real = real!(256);
/// The most multiplications for each of its constraints that a group's factorisation may take, unless the
/// game has asked for it. A net or a wall of joints takes more, and more sub-steps serve it better.
pub const MAX_UNASKED_WORK: u64 = 8_000;
/// The strain that an island may have, times the square of its layers. A column buckles near four times this.
pub const BUCKLING_STRAIN: Real = real!(0.5);
/// The strain that any island may have, and that which none may.
pub const MIN_STRAIN: Real = real!(0.005);
pub const MAX_STRAIN: Real = real!(0.08);
/// The strain of a contact counts this many times if one body takes more than the second constant's share
/// of it, since a heavy body tips over on a light one long before it has sunk far.
pub const LOPSIDED_STRAIN_WEIGHT: i32 = 8;
pub const LOPSIDED_SHARE: Real = real!(0.98);
/// An island with more constraints than this may have more strain, in proportion.
pub const MANIFOLDS_PER_STRAIN: i32 = 128;
/// The most times that an island's sub-steps are halved.
pub const MAX_REFINEMENT: u8 = 4;
/// An island goes back to a softer solve only once that would bear this many times its load.
pub const STIFFNESS_HYSTERESIS: i32 = 2;
/// More sub-steps and direct contacts are kept for this many ticks after they were last needed.
pub const EFFORT_TICKS: u8 = 45;
/// A contact bears a body's weight if its normal is within this cosine, 60°, of straight up.
pub const SUPPORT_COSINE: Real = real!(0.5);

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
/// An impact gets this many more rounds over its points, since what is left of it would tip the body up.
pub const IMPACT_POINT_ROUNDS: usize = 6;
/// A sliding manifold is relaxed a second time if its friction has changed by more than this part of its
/// load. Friction tips a body, and load that followed it a sub-step late would make the body hop.
pub const SETTLED_FRICTION: Narrow<RATIO> = Narrow::new(real!(0.015625));
/// A manifold whose impulse leaps from nothing to more than this, in m/s, has taken an impact.
pub const IMPACT_IMPULSE: Narrow<SPEED> = Narrow::new(real!(0.25));
/// What each point keeps of an impact, in m/s, so that a load which lasts can build up from there.
pub const IMPACT_WARM_START: Narrow<SPEED> = Narrow::new(real!(0.01));

// Restitution

/// The part of the bounce threshold that counts, so that an impact at just that speed bounces.
pub const BOUNCE_THRESHOLD_MARGIN: Real = real!(0.998);
/// Slower impacts are the solver's noise, in m/s.
pub const MIN_BOUNCE_THRESHOLD: Real = real!(0.001);
/// What still approaches after this many sweeps over the contacts meets without bouncing.
pub const MAX_BOUNCE_SWEEPS: u32 = 64;
/// Points that are this near, in metres, when the first one touches strike together with it.
pub const SIMULTANEOUS_SEPARATION: Real = real!(0.001);
/// The most Gauss-Seidel rounds over the points of one impact.
pub const BOUNCE_ROUNDS: u32 = 16;

// Joints

/// The part of its error that a joint or a servo aims to undo in one sub-step.
pub const JOINT_BIAS_RATE: Real = real!(0.2);
/// The part of its rigid impulse that a joint in lanes lets go. That makes it a spring of some
/// 60 Hz. It must exceed half the bias rate, for the reason given with [`CONTACT_FREQUENCY`].
pub const JOINT_IMPULSE_SCALE: Real = real!(0.11);
/// Any error may be undone this fast, in m/s.
pub const JOINT_CORRECTION_SPEED: Real = real!(3);
/// A large error may also be undone this many times a second, up to the second constant, in m/s.
pub const JOINT_CORRECTION_RATE: i32 = 8;
pub const MAX_JOINT_CORRECTION_SPEED: Real = real!(30);
/// The least part θ of a sub-step at which a spring's force is taken. A soft spring keeps its energy
/// with next to none.
pub const MIN_SPRING_IMPLICITNESS: Real = real!(0.0625);
/// θ is this many times k·h²/m, up to 1, which a stiff spring needs to be stable.
pub const SPRING_IMPLICITNESS_RATE: i32 = 4;
/// A motor that asks for less than this, in m/s, lets its bodies sleep.
pub const MIN_DRIVING_SPEED: Real = real!(0.00003);
/// The friction in a limp joint, over its reduced mass times gravity times its size.
pub const LIMB_FRICTION: Real = real!(0.03);

// Joints in lanes, which are measured once a tick

/// The most that a body may turn in a tick, in radians, while its inertia and the joint's axes stay frozen.
pub const MAX_WIDE_JOINT_TURN: Real = real!(0.25);
/// The same for a weld, which must not be seen to bend by the square of that.
pub const MAX_WIDE_WELD_TURN: Real = real!(0.04);
/// The most that an anchor may circle in a tick, in its body's greatest radii of gyration. A bead on a long
/// lever is spun by every error of the warm start, and its arcs would be far off.
pub const MAX_WIDE_ANCHOR_TRAVEL: Real = real!(0.5);
/// An angular row with a smaller response than this would lose too many of its 32 bits.
pub const MIN_WIDE_RESPONSE: Real = real!(0.25);
/// A joint is factorised anew once a lever has moved this many of its body's least radii of gyration.
pub const MAX_STALE_LEVER: Real = real!(0.1);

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
/// The rounds of a solve that hold many rows at once. Most solves need no more, and a landing stack would take a
/// factorisation for each of its points otherwise.
pub const BLOCK_PIVOT_ROUNDS: u64 = 2;
/// Rounds of Gauss-Seidel, for what the active set has left undone.
pub const FALLBACK_ROUNDS: u32 = 4;
/// A row that is held at a bound is freed once it is off by this, in m/s.
pub const ACTIVE_SET_TOLERANCE: Real = real!(0.00002);
/// Friction follows its load in only this many rounds of a solve, since the two may never agree.
pub const FRICTION_ROUNDS: u64 = 8;
/// Friction follows its load again only if that moves it by more than its limit over this.
pub const FRICTION_LIMIT_PER_TOLERANCE: i32 = 128;
/// A smaller adjustment is left out, in m/s.
pub const MIN_ADJUSTMENT: Real = real!(0.00002);
/// A correction may change a body's speeds by this much more than it asks for, in m/s. A long lever or
/// a long chain needs that.
pub const CORRECTION_SLACK: Real = real!(2);
/// Arcs that ask for more than this, in m/s, are followed a second time, from the adjusted speeds.
pub const COARSE_ARC: Real = real!(0.02);
/// An adjustment turns no body by more than this in a sub-step, in radians, since it is linear.
pub const MAX_ADJUSTMENT_TURN: Real = real!(0.2);
/// No lever is longer than this many radii of gyration, which keeps each joint well conditioned.
pub const MAX_BLOCK_LEVERAGE: i32 = 256;
/// A body counts with at least this share when a joint chooses the length of its angular rows.
pub const MIN_LENGTH_SHARE: Real = real!(0.004);
/// The most times that a pass is solved again with the inertia that its impulses call for.
pub const MAX_STIFFNESS_RETRIES: u32 = 6;
/// The part of the implicit method's damping that a taut link is spared. Half is enough for a swing,
/// and leaves a chain twice as much of it.
pub const SPARED_DAMPING: Real = real!(0.5);
/// A taut link that turns this fast, in rad/s, is ringing after a snap and not swinging. It is
/// spared nothing, or it would throw its load.
pub const RINGING_SPEED: i32 = 8;
/// Two bodies can bear this much of a rod's geometric stiffness, as k·h²/m, without damping.
pub const BEARABLE_ROD_STIFFNESS: Real = real!(0.25);
/// Less damping across a rod than this, as c·h/m, is left out.
pub const MIN_ROD_DAMPING: Real = real!(0.001);
/// A rod counts as at least this long in its geometric stiffness, in metres.
pub const MIN_ROD_LENGTH: Real = real!(0.01);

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

/// A compound's child begins to touch with those that are at most this far ahead of it, in metres.
pub const CHILD_BEGIN_SEPARATION: Real = real!(0.0005);

// Trees and threads. These change no bit.

/// The tree of awake bodies is built anew once one in so many has a new box, and at least the second
/// constant's number. Finding each in the tree would cost more, and in a clump the square of their number.
pub const BODIES_PER_CHANGE: usize = 3;
pub const MIN_CHANGES_TO_REBUILD: usize = 64;

/// With fewer awake bodies, waking other threads costs more than they save.
pub const MIN_BODIES_FOR_THREADS: usize = 500;
/// The least work that is worth a thread's fork, in each stage.
pub const GATHERED_BODIES_PER_FORK: usize = 256;
pub const BOUNDED_BODIES_PER_FORK: usize = 128;
pub const PAIRS_PER_FORK: usize = 128;
pub const LOADED_BATCHES_PER_FORK: usize = 16;

pub const INTEGRATED_BODIES_PER_FORK: usize = 64;
/// Islands are shared out among this many sets for each thread, each with at least the second
/// constant's number of constraints. Smaller sets would leave more lanes empty.
pub const SETS_PER_THREAD: usize = 2;
pub const CONSTRAINTS_PER_SET: usize = 128;
/// Work is cut into up to this many pieces for each thread, so that one that is done can take more.
pub const PIECES_PER_THREAD: usize = 4;
/// A repeated step is taken whole once more than one awake body in so many is dirty, since each
/// of those costs about as many times its share of a whole step.
pub const AWAKE_BODIES_PER_DIRTY: usize = 3;
/// A repeated step is taken whole once its dirty bodies have run into clean ones so often.
pub const MAX_REPEAT_ATTEMPTS: usize = 6;
