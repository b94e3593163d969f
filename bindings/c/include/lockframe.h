/**
 * lockframe: deterministic fixed-point 3D physics for lockstep and rollback games.
 *
 * This file is generated from bindings/ffi/src/api. It needs C99 or C++11, and the library of the same release.
 *
 * Errors    A function that can fail returns an LfStatus, and lf_last_error() tells more. It has then changed nothing,
 *           unless it says so.
 * Objects   An LfFrame and its like are handles, and are passed by value. Free each one that a function gives you. A
 *           handle that was freed is an error to use, or to free again. A handle of zeros stands for none.
 * Structs   Start one from its _default or _new function, since a later release may add fields.
 * Lists     A function writes the number of values to `count`, and the values to `buffer` if `capacity` is enough.
 *           Otherwise it gives LF_STATUS_BUFFER_TOO_SHORT, so a null buffer of capacity 0 asks for the number.
 * Text      It is UTF-8 and ends in a zero, which `count` includes.
 * Threads   Any thread may call. While one changes an object, others that use it get LF_STATUS_BUSY.
 */

#ifndef LOCKFRAME_H
#define LOCKFRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The LfFx of a whole number, or the nearest to a decimal constant. A tie goes away from zero. */
#define LF_FX(value) ((LfFx)((value) * 65536.0 + ((value) < 0 ? -0.5 : 0.5)))

/** A fixed-point number, as its value times 65,536. Units are metres, kilograms, seconds and radians. */
typedef int64_t LfFx;

/** How a call has ended. A call that fails changes nothing, unless it says so. */
typedef uint32_t LfStatus;
enum {
    /** It has succeeded. */
    LF_STATUS_OK = 0,
    /** An object is null, was freed, is of another type, or was lent to a rule that has returned. */
    LF_STATUS_INVALID_HANDLE = 1,
    /** An object is being changed: by another thread, or by the call that runs this rule. */
    LF_STATUS_BUSY = 2,
    /** A value is null, out of range or impossible. */
    LF_STATUS_INVALID_ARGUMENT = 3,
    /** The result does not fit the buffer. */
    LF_STATUS_BUFFER_TOO_SHORT = 4,
    /** There is no such body, joint, character, vehicle, asset or tick. */
    LF_STATUS_NOT_FOUND = 5,
    /** A file or a packet is damaged, or is of other assets, another game or another version. */
    LF_STATUS_INVALID_DATA = 6,
    /** A timeline cannot take or give this at its present tick. */
    LF_STATUS_REFUSED = 7,
    /** The library has a bug. The objects of that call can only be freed. */
    LF_STATUS_INTERNAL = 8,
};

/**
 * A body. No body has the id 0. After a rollback, another body may get the id that an abandoned tick gave out, so
 * recognise a body across rollbacks by its tag.
 */
typedef uint64_t LfBodyId;

/** A joint. All that holds for a `LfBodyId` holds for it. */
typedef uint64_t LfJointId;

/** A collider among the assets, or 0 for none. It follows from the name alone. */
typedef uint64_t LfColliderId;

/** A material among the assets, or 0 for the default one. It follows from the name alone. */
typedef uint64_t LfMaterialId;

/** A number of the game's choosing, such as an entity's id. */
typedef uint64_t LfUserTag;

/** Ties together the reports of one cue. It is local to a peer. */
typedef uint64_t LfCueId;

/** A player's seat, from 0. */
typedef uint8_t LfPlayerId;

/** The number of steps that led to a frame. */
typedef uint64_t LfTick;

/** A set of the 32 collision layers, one to each bit. */
typedef uint32_t LfLayers;

/** A hash that is the same in every language and on every platform. */
typedef uint64_t LfChecksum;

/** A vector or a point. Y is up, and the axes are right-handed. */
typedef struct LfFxVec3 {
    /** To the right. */
    LfFx x;
    /** Up. */
    LfFx y;
    /** Towards the viewer. */
    LfFx z;
} LfFxVec3;

/** A rotation, as a quaternion of any length but zero. */
typedef struct LfFxQuat {
    /** The axis's X, times the sine of half the angle. */
    LfFx x;
    /** The axis's Y, times the sine of half the angle. */
    LfFx y;
    /** The axis's Z, times the sine of half the angle. */
    LfFx z;
    /** The cosine of half the angle. */
    LfFx w;
} LfFxQuat;

/** A place and an orientation. */
typedef struct LfFxPose {
    /** Where the local origin lies. */
    LfFxVec3 position;
    /** How the local axes are turned. */
    LfFxQuat rotation;
} LfFxPose;

/** A baked shape: for a collider, a cast or an overlap. Round shapes stand along Y. */
typedef struct LfShape {
    uint64_t id;
} LfShape;

/** How the values of two materials become one. Where their rules differ, the later one here counts. */
typedef uint32_t LfCombine;
enum {
    /** The product. */
    LF_COMBINE_MULTIPLY = 0,
    /** The mean. */
    LF_COMBINE_AVERAGE = 1,
    /** The lesser. */
    LF_COMBINE_MIN = 2,
    /** The greater. */
    LF_COMBINE_MAX = 3,
};

/** How a surface rubs and bounces. */
typedef struct LfMaterialDef {
    /** From 0 to 16. The default is 0.5. */
    LfFx friction;
    /** From 0, the default, to 1 for a bounce that loses nothing. */
    LfFx restitution;
    /** From 0, the default, to 1. A little lets a ball come to rest. */
    LfFx rolling_resistance;
    /** The default is the mean. */
    LfCombine friction_combine;
    /** The default is the mean. */
    LfCombine restitution_combine;
} LfMaterialDef;

/** One part of a compound. */
typedef struct LfChildDef {
    /** Its shape. */
    LfColliderId collider;
    /** Its material, or 0 for the body's. */
    LfMaterialId material;
    /** Its place in the compound. */
    LfFxPose pose;
} LfChildDef;

/** Materials and colliders, by name. A frame keeps those that there were when it was made, and all peers need the same. */
typedef struct LfAssets {
    uint64_t id;
} LfAssets;

/** What holds for a whole frame. */
typedef struct LfSettings {
    /** In m/s². The default is 9.81 downwards. */
    LfFxVec3 gravity;
    /** Steps in a second, from 10 to 240. The default is 60. */
    uint32_t tick_rate;
    /** Of the solver, from 1 to 64. The default is 4. */
    uint32_t sub_steps;
    /** Whether bodies at rest fall asleep, as they do by default. */
    bool sleep;
} LfSettings;

/** All that rolls back: bodies, joints, characters, vehicles, a random generator and the game's own bytes. */
typedef struct LfFrame {
    uint64_t id;
} LfFrame;

/** What moves a body. */
typedef uint32_t LfBodyKind;
enum {
    /** Forces and contacts do. */
    LF_BODY_KIND_DYNAMIC = 0,
    /** The game does, and it pushes whatever is in its way. */
    LF_BODY_KIND_KINEMATIC = 1,
    /** Nothing does. */
    LF_BODY_KIND_STATIC = 2,
};

/** A body to spawn. */
typedef struct LfBodyDef {
    /** The default is dynamic. */
    LfBodyKind kind;
    /** Its shape. A dynamic body needs one. */
    LfColliderId collider;
    /** Its surface. */
    LfMaterialId material;
    /** Of its origin, in metres. */
    LfFxVec3 position;
    /** By default it is not turned. */
    LfFxQuat rotation;
    /** In m/s. */
    LfFxVec3 velocity;
    /** In rad/s. */
    LfFxVec3 angular_velocity;
    /** In kilograms. With 0, the default, it has the density of water. */
    LfFx mass;
    /** Of its collider. The default is 1. */
    LfFx scale;
    /** Per second. */
    LfFx linear_damping;
    /** Per second. */
    LfFx angular_damping;
    /** The default is 1. */
    LfFx gravity_factor;
    /** The layers that it is in: by default the first. */
    LfLayers layers;
    /** The layers that it collides with: by default all. */
    LfLayers mask;
    /** Bits 0 to 2 lock its motion along X, Y and Z, and bits 3 to 5 its turning about them. */
    uint8_t locks;
    /** Whether it only reports what enters and leaves it. */
    bool is_sensor;
    /**
     * A body in whose axes it is placed, or 0. A static body then moves with that one, and under a dynamic one it must
     * be a sensor.
     */
    LfBodyId parent;
    /** Events and hits report it. */
    LfUserTag tag;
} LfBodyDef;

/** A body as it is now. */
typedef struct LfBodyState {
    /** What moves it. */
    LfBodyKind kind;
    /** Its shape, or 0 if that is no asset. */
    LfColliderId collider;
    /** Its surface. */
    LfMaterialId material;
    /** Of its origin, in the world. */
    LfFxVec3 position;
    /** In the world. */
    LfFxQuat rotation;
    /** Of its centre of mass, in m/s. */
    LfFxVec3 velocity;
    /** In rad/s. */
    LfFxVec3 angular_velocity;
    /** In kilograms, or 0 if it is not dynamic. */
    LfFx mass;
    /** The layers that it is in. */
    LfLayers layers;
    /** The layers that it collides with. */
    LfLayers mask;
    /** The game's number. */
    LfUserTag tag;
    /** Whether it takes part in steps and queries. */
    bool is_enabled;
    /** Whether it rests until something wakes it. */
    bool is_asleep;
} LfBodyState;

/** What a joint lets its bodies do. */
typedef uint32_t LfJointKind;
enum {
    /** Nothing. It needs no anchor. */
    LF_JOINT_KIND_FIXED = 0,
    /** Turn freely about the anchor. */
    LF_JOINT_KIND_BALL = 1,
    /** Turn about the axis. */
    LF_JOINT_KIND_HINGE = 2,
    /** Slide along the axis. */
    LF_JOINT_KIND_SLIDER = 3,
    /** Keep the distance between the two anchors. With limits from 0, it is a rope. */
    LF_JOINT_KIND_DISTANCE = 4,
    /** Spin about the axis. Its suspension along Y and its steering about Y are locked until they are cleared. */
    LF_JOINT_KIND_WHEEL = 5,
    /** Whatever its six axes are given. Each is locked until it is cleared. */
    LF_JOINT_KIND_SIX_AXIS = 6,
};

/** One of a joint's freedoms. X is its axis, and Y its normal. */
typedef uint32_t LfJointAxis;
enum {
    /** The turn of a hinge, a wheel or a ball about its axis, or the length of a slider or a distance joint. */
    LF_JOINT_AXIS_MAIN = 0,
    /** Along X, in metres. */
    LF_JOINT_AXIS_X = 1,
    /** Along Y. */
    LF_JOINT_AXIS_Y = 2,
    /** Along Z. */
    LF_JOINT_AXIS_Z = 3,
    /** About X, in radians. */
    LF_JOINT_AXIS_ROTATION_X = 4,
    /** About Y. */
    LF_JOINT_AXIS_ROTATION_Y = 5,
    /** About Z. */
    LF_JOINT_AXIS_ROTATION_Z = 6,
};

/** A joint to add. Its points and directions are in the world, with the bodies as they lie now. */
typedef struct LfJointDef {
    /** The default is fixed. */
    LfJointKind kind;
    /** Where it holds. */
    LfFxVec3 anchor;
    /** Where a distance joint holds its second body. */
    LfFxVec3 second_anchor;
    /** Its X. The default is the world's. */
    LfFxVec3 axis;
    /** The Y of a wheel or a six-axis joint. The default is the world's. */
    LfFxVec3 normal;
    /** The half angle of a cone that a ball keeps its axis in, or 0 for none. */
    LfFx swing_limit;
    /** The force at which it breaks, in newtons, or 0 for none. */
    LfFx break_force;
    /** The torque at which it breaks, in N·m, or 0 for none. */
    LfFx break_torque;
    /** Whether its bodies collide with each other. By default they do not. */
    bool collide;
    /** The event of its breaking reports it. */
    LfUserTag tag;
} LfJointDef;

/** One axis of a joint as it is now. */
typedef struct LfJointState {
    /** In metres or radians. */
    LfFx position;
    /** In m/s or rad/s. */
    LfFx velocity;
    /** That of the whole joint in the last step, in newtons. */
    LfFxVec3 force;
    /** The same about its anchor, in N·m. */
    LfFxVec3 torque;
} LfJointState;

/** Which bodies a query sees. */
typedef struct LfQueryFilter {
    /** Only those in one of these layers. With 0, the default, all are seen. */
    LfLayers mask;
    /** One that is left out, or 0. */
    LfBodyId excluded;
    /** Whether sensors are seen. By default they are not. */
    bool includes_sensors;
} LfQueryFilter;

/** What a query has found. */
typedef struct LfHit {
    /** The body. */
    LfBodyId body;
    /** Its tag. */
    LfUserTag tag;
    /** Its material there. */
    LfMaterialId material;
    /** On its surface, in the world. */
    LfFxVec3 point;
    /** Of its surface there. */
    LfFxVec3 normal;
    /** How far the ray or the shape has gone, in metres. */
    LfFx distance;
    /** How deep a shape overlaps it. */
    LfFx depth;
} LfHit;

/** What has happened. */
typedef uint32_t LfEventKind;
enum {
    /** Two bodies began to touch. The first is the older. */
    LF_EVENT_KIND_CONTACT_BEGAN = 0,
    /** They have parted, or one was removed. */
    LF_EVENT_KIND_CONTACT_ENDED = 1,
    /** The second body has entered the first, which is a sensor. */
    LF_EVENT_KIND_SENSOR_ENTERED = 2,
    /** It has left. */
    LF_EVENT_KIND_SENSOR_EXITED = 3,
    /** The joint between them has broken, and is gone. */
    LF_EVENT_KIND_JOINT_BROKE = 4,
};

/** Something that the last step has done. What does not apply to its kind is 0. */
typedef struct LfPhysicsEvent {
    /** What it is. */
    LfEventKind kind;
    /** One body, which may have been removed. */
    LfBodyId first;
    /** The other. */
    LfBodyId second;
    /** The first body's tag. */
    LfUserTag first_tag;
    /** The second body's tag. */
    LfUserTag second_tag;
    /** The joint that broke. */
    LfJointId joint;
    /** That joint's tag. */
    LfUserTag joint_tag;
    /** Where they touch, or where the joint was. */
    LfFxVec3 point;
    /** Of a contact, from the first body to the second. */
    LfFxVec3 normal;
    /** Of a contact, in N·s. */
    LfFx impulse;
    /** How fast the bodies of a contact have met, in m/s. */
    LfFx approach_speed;
} LfPhysicsEvent;

/** A point at which a body touches another. */
typedef struct LfContact {
    /** The other body. */
    LfBodyId other;
    /** Its tag. */
    LfUserTag other_tag;
    /** In the world. */
    LfFxVec3 point;
    /** The way that the other pushes this body. */
    LfFxVec3 normal;
    /** Along the normal in the last step, in newtons. */
    LfFx force;
} LfContact;

/** An upright capsule that walks. */
typedef struct LfCharacterDef {
    /** Of the capsule's centre. */
    LfFxVec3 position;
    /** The default is 0.3 m. */
    LfFx radius;
    /** From its sole to its crown. The default is 1.8 m. */
    LfFx height;
    /** The steepest slope that it climbs, in radians. The default is 45°. */
    LfFx max_slope;
    /** The highest step that it walks up. The default is 0.35 m. */
    LfFx step_height;
    /** The default is 1. */
    LfFx gravity_factor;
    /** The most with which it pushes bodies. The default is 800 N. */
    LfFx push_force;
    /** The default is 80 kg. With 0 it is weightless, and stops all that hits it. */
    LfFx mass;
    /** The layers that it is in: by default the first. */
    LfLayers layers;
    /** The layers that it collides with: by default all. */
    LfLayers mask;
    /** Its body's tag. */
    LfUserTag tag;
} LfCharacterDef;

/** A character after its last move. */
typedef struct LfCharacterState {
    /** Of the capsule's centre. */
    LfFxVec3 position;
    /** In m/s, upwards. */
    LfFx vertical_speed;
    /** The radians by which its ground has turned it. Add them to the camera's yaw. */
    LfFx turned;
    /** What it stands on, or 0. */
    LfBodyId ground;
    /** Whether something bears it, so that it may jump. */
    bool is_grounded;
    /** Whether it crouches. */
    bool is_crouching;
} LfCharacterState;

/** A wheel with its suspension. It is no body, and only feels for the ground. */
typedef struct LfWheelDef {
    /** Its centre at the top of its travel, in the body's axes. The body faces −Z. */
    LfFxVec3 mount;
    /** The default is 0.35 m. */
    LfFx radius;
    /** With 0, the default, it is a ray. With a width it is a cylinder, which rolls over kerbs. */
    LfFx width;
    /** How far it can hang below its mount. The default is 0.3 m. */
    LfFx travel;
    /** Of its spring. The default is 1.5 Hz. */
    LfFx frequency;
    /** Of its spring. The default is 0.5. */
    LfFx damping_ratio;
    /** Its angle at full steering, in radians. */
    LfFx steering;
    /** At full throttle, in N·m. */
    LfFx drive_torque;
    /** With the brake fully on, in N·m. */
    LfFx brake_torque;
    /** With the hand brake on, in N·m. */
    LfFx hand_brake_torque;
    /** At which its drive ends. The default is 100 m/s. */
    LfFx top_speed;
} LfWheelDef;

/** What a driver does. */
typedef struct LfControls {
    /** From −1, in reverse, to 1. */
    LfFx throttle;
    /** From −1, to the left, to 1. */
    LfFx steering;
    /** From 0 to 1. */
    LfFx brake;
    /** Whether the hand brake is on. */
    bool hand_brake;
} LfControls;

/** A wheel after its vehicle was last driven. */
typedef struct LfWheelState {
    /** In the body's axes, to draw it. Its X is its axle. */
    LfFxPose pose;
    /** In rad/s. */
    LfFx spin;
    /** What it rolls on, or 0. */
    LfBodyId ground;
    /** Whether its tyre has lost its grip. */
    bool is_skidding;
} LfWheelState;

/** When and from where poses are drawn. */
typedef struct LfView {
    /** The part of the way from the previous tick to the latest, from 0 to 1. The default is 1. */
    float fraction;
    /** It is taken from each position, so that floats are precise anywhere in the world. */
    LfFxVec3 origin;
} LfView;

/** A sound or a spark, which is no state. Cues of one kind and tag within 3 ticks count as the same across a rollback. */
typedef struct LfCue {
    /** The game's number for what it is. */
    uint32_t kind;
    /** The game's number for whose it is. */
    LfUserTag tag;
    /** Where it is. */
    LfFxVec3 position;
    /** How loud or large it is. */
    LfFx strength;
} LfCue;

/** The inputs of one tick. It is lent to a rule, with the frame, until that returns. */
typedef struct LfTurn {
    uint64_t id;
} LfTurn;

/** How a timeline runs. Peers must agree on the players and the input size alone. */
typedef struct LfTimelineOptions {
    /** The number of seats, which are all taken at first. The default is 2. */
    uint8_t players;
    /** The bytes of each input, up to 32. The default is 1. */
    uint8_t input_size;
    /** How far the present may run ahead of the confirmed tick. The default is 8, and 0 is plain lockstep. */
    uint32_t max_prediction;
    /** How many confirmed ticks are kept, for checksums, desync reports and spectators. The default is 120. */
    uint32_t history;
    /** Over how many ticks `lf_timeline_poses` eases a correction. The default is 6. */
    uint32_t smoothing_ticks;
    /** Whether it keeps a replay, which grows with the match. By default it does not. */
    bool records;
} LfTimelineOptions;

/** What an advance has done. */
typedef struct LfProgress {
    /** Whether the match has reached a new tick. If not, it waits for inputs. */
    bool has_advanced;
    /** How many ticks were run again, or 0 without a rollback. */
    uint32_t rolled_back_ticks;
} LfProgress;

/** What has become of a cue. Each is new once, and later confirmed or cancelled once. */
typedef uint32_t LfCueStatus;
enum {
    /** Play it now. It may rest on a prediction. */
    LF_CUE_STATUS_NEW = 0,
    /** It did not happen after all: stop it, if it still plays. */
    LF_CUE_STATUS_CANCELLED = 1,
    /** It happened on every peer. */
    LF_CUE_STATUS_CONFIRMED = 2,
};

/** A report on a cue. */
typedef struct LfCueReport {
    /** The same in all reports on this cue. */
    LfCueId id;
    /** What has become of it. */
    LfCueStatus status;
    /** The tick that last emitted it. */
    LfTick tick;
    /** The cue, as it was last emitted. */
    LfCue cue;
} LfCueReport;

/** Two peers' checksums of one confirmed tick, which differ. */
typedef struct LfDesync {
    /** The tick that was compared. The cause may lie before it. */
    LfTick tick;
    /** The other peer's player. */
    LfPlayerId player;
    /** This peer's checksum. */
    LfChecksum local;
    /** The other's. */
    LfChecksum remote;
} LfDesync;

/**
 * One peer's run of a match. It predicts the inputs that are late, and when they differ it rolls back and steps again only
 * what they reach. It has no transport and no clock.
 */
typedef struct LfTimeline {
    uint64_t id;
} LfTimeline;

/** A replay or a desync report, and a place in it. */
typedef struct LfReplay {
    uint64_t id;
} LfReplay;

/** One of a game's rules. It may read the frame, the turn and constants. Both handles last until it returns, which it must. */
typedef void (*LfRule)(void *context, LfFrame frame, LfTurn turn);

/** A game's code. It runs again for each tick that is rolled back, so keep its state in lf_frame_set_data(). */
typedef struct LfRules {
    /** It is passed to both. */
    void *context;
    /** The place to apply inputs, or null. */
    LfRule before_step;
    /** The place to read the step's events and to move characters, or null. */
    LfRule after_step;
} LfRules;

/** The message of this thread's last error, or "". It is never null, and lasts until the thread's next error. */
const char *lf_last_error(void);

/* ---- LfFx ---- */

/** The nearest number to a float, for what is authored or loaded. One that is not finite, or beyond ±1.4e14, is an error. */
LfStatus lf_fx_from_double(double value, LfFx *result);

/** The nearest float, for showing. */
double lf_fx_to_double(LfFx value);

/** The sum, which saturates. */
LfFx lf_fx_add(LfFx a, LfFx b);

/** The difference, which saturates. */
LfFx lf_fx_sub(LfFx a, LfFx b);

/** The opposite. */
LfFx lf_fx_neg(LfFx value);

/** The product. It rounds to nearest, with ties away from zero, and saturates. */
LfFx lf_fx_mul(LfFx a, LfFx b);

/** The quotient, rounded as the product is. Dividing by zero saturates, and 0 / 0 is 0. */
LfFx lf_fx_div(LfFx a, LfFx b);

/** The magnitude. */
LfFx lf_fx_abs(LfFx value);

/** The greatest whole number that is not above a value. */
LfFx lf_fx_floor(LfFx value);

/** The nearest value from `min` to `max`. */
LfFx lf_fx_clamp(LfFx value, LfFx min, LfFx max);

/** The value a fraction of the way from one to another. */
LfFx lf_fx_lerp(LfFx from, LfFx to, LfFx fraction);

/** The value at most `max_step` from `from` that is nearest to `to`. */
LfFx lf_fx_move_towards(LfFx from, LfFx to, LfFx max_step);

/** The square root. A negative value gives 0. */
LfFx lf_fx_sqrt(LfFx value);

/** A power. */
LfFx lf_fx_pow(LfFx value, LfFx exponent);

/** The exponential. */
LfFx lf_fx_exp(LfFx value);

/** The natural logarithm. */
LfFx lf_fx_ln(LfFx value);

/** The sine. */
LfFx lf_fx_sin(LfFx radians);

/** The cosine. */
LfFx lf_fx_cos(LfFx radians);

/** The tangent. */
LfFx lf_fx_tan(LfFx radians);

/** The arc sine, in radians. */
LfFx lf_fx_asin(LfFx value);

/** The arc cosine, in radians. */
LfFx lf_fx_acos(LfFx value);

/** The angle of a point from the X axis, from −π to π. */
LfFx lf_fx_atan2(LfFx y, LfFx x);

/** An angle in radians. */
LfFx lf_fx_to_radians(LfFx degrees);

/* ---- LfChecksum ---- */

/** Its 16 hexadecimal digits, as the tool prints them. */
LfStatus lf_checksum_to_hex(LfChecksum checksum, char *buffer, size_t capacity, size_t *count);

/* ---- LfFxVec3 ---- */

/** The sum. */
LfFxVec3 lf_fx_vec3_add(LfFxVec3 vec3, LfFxVec3 other);

/** The difference. */
LfFxVec3 lf_fx_vec3_sub(LfFxVec3 vec3, LfFxVec3 other);

/** The product with a number. */
LfFxVec3 lf_fx_vec3_scale(LfFxVec3 vec3, LfFx factor);

/** The dot product, which is rounded once. */
LfFx lf_fx_vec3_dot(LfFxVec3 vec3, LfFxVec3 other);

/** The cross product. */
LfFxVec3 lf_fx_vec3_cross(LfFxVec3 vec3, LfFxVec3 other);

/** The length. */
LfFx lf_fx_vec3_length(LfFxVec3 vec3);

/** The unit vector along it. The zero vector stays. */
LfFxVec3 lf_fx_vec3_normalize(LfFxVec3 vec3);

/** The same direction, at no more than a length. */
LfFxVec3 lf_fx_vec3_clamp_length(LfFxVec3 vec3, LfFx max);

/** The point a fraction of the way to another. */
LfFxVec3 lf_fx_vec3_lerp(LfFxVec3 vec3, LfFxVec3 to, LfFx fraction);

/* ---- LfFxQuat ---- */

/** No rotation. */
LfFxQuat lf_fx_quat_identity(void);

/** A right-handed turn about an axis of any length. */
LfFxQuat lf_fx_quat_from_axis_angle(LfFxVec3 axis, LfFx radians);

/** A roll about Z, then a pitch about X, then a yaw about Y, in radians. */
LfFxQuat lf_fx_quat_from_euler(LfFx yaw, LfFx pitch, LfFx roll);

/** The rotation that points −Z from an eye at a target. */
LfFxQuat lf_fx_quat_look_at(LfFxVec3 eye, LfFxVec3 target, LfFxVec3 up);

/** The rotation that applies another one first. */
LfFxQuat lf_fx_quat_mul(LfFxQuat quat, LfFxQuat first);

/** The opposite rotation. */
LfFxQuat lf_fx_quat_inverse(LfFxQuat quat);

/** A vector, turned. */
LfFxVec3 lf_fx_quat_rotate(LfFxQuat quat, LfFxVec3 vector);

/** The rotation a fraction of the shortest way to another, from 0 to 1. */
LfFxQuat lf_fx_quat_slerp(LfFxQuat quat, LfFxQuat to, LfFx fraction);

/* ---- LfFxPose ---- */

/** At the origin, and not turned. */
LfFxPose lf_fx_pose_default(void);

/* ---- LfShape ---- */

/** A ball. */
LfStatus lf_shape_sphere(LfFx radius, LfShape *result);

/** A box, by its whole size. */
LfStatus lf_shape_cuboid(LfFxVec3 size, LfShape *result);

/** A capsule, whose length leaves its caps out. */
LfStatus lf_shape_capsule(LfFx radius, LfFx length, LfShape *result);

/** A cylinder. */
LfStatus lf_shape_cylinder(LfFx radius, LfFx length, LfShape *result);

/** A cone, with its tip up. */
LfStatus lf_shape_cone(LfFx radius, LfFx length, LfShape *result);

/** The convex hull of some points. */
LfStatus lf_shape_hull(const LfFxVec3 *points, size_t points_count, LfShape *result);

/**
 * A mesh, for bodies that are not dynamic. A triangle has three indices, and collides on the side from which they
 * run counter-clockwise.
 */
LfStatus lf_shape_mesh(
    const LfFxVec3 *vertices, size_t vertices_count,
    const uint32_t *indices, size_t indices_count,
    LfShape *result);

/** A terrain about the origin. Its samples run along X, row after row, and 65,535 stands for the size's Y. */
LfStatus lf_shape_height_field(
    uint32_t columns,
    const uint16_t *samples, size_t samples_count,
    LfFxVec3 size,
    LfShape *result);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_shape_free(LfShape shape);

/* ---- LfMaterialDef ---- */

/** The material of a body that is given none. */
LfMaterialDef lf_material_def_default(void);

/* ---- LfChildDef ---- */

/** Each field at its default. */
LfChildDef lf_child_def_default(void);

/* ---- LfAssets ---- */

/** No assets yet. */
LfStatus lf_assets_new(LfAssets *result);

/** Reads what `lockframe bake` or `lf_assets_to_bytes` wrote. More can be added. */
LfStatus lf_assets_from_bytes(const uint8_t *bytes, size_t bytes_count, LfAssets *result);

/** An asset file. */
LfStatus lf_assets_to_bytes(LfAssets assets, uint8_t *buffer, size_t capacity, size_t *count);

/** A hash of every name and asset, in whatever order they were added. */
LfStatus lf_assets_fingerprint(LfAssets assets, LfChecksum *result);

/** Adds a material under a new name. */
LfStatus lf_assets_add_material(LfAssets assets, const char *name, LfMaterialDef def, LfMaterialId *result);

/** Adds a collider under a new name. The shape may be freed afterwards. */
LfStatus lf_assets_add_collider(LfAssets assets, const char *name, LfShape shape, LfColliderId *result);

/** Adds a collider that is made of others. */
LfStatus lf_assets_add_compound(
    LfAssets assets,
    const char *name,
    const LfChildDef *children, size_t children_count,
    LfColliderId *result);

/** The material of a name. */
LfStatus lf_assets_material(LfAssets assets, const char *name, LfMaterialId *result);

/** The collider of a name. */
LfStatus lf_assets_collider(LfAssets assets, const char *name, LfColliderId *result);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_assets_free(LfAssets assets);

/* ---- LfSettings ---- */

/** The Earth's gravity, at 60 Hz. */
LfSettings lf_settings_default(void);

/* ---- LfFrame ---- */

/** A frame without bodies, at tick 0. The assets may be freed afterwards. */
LfStatus lf_frame_new(LfAssets assets, LfSettings settings, LfFrame *result);

/** Peers need the same. It rises with each release whose steps give other bits. */
uint32_t lf_frame_simulation_version(void);

/**
 * Makes this frame equal to another with the same assets. That is how to restore a clone, and how to save into one
 * that exists.
 */
LfStatus lf_frame_copy_from(LfFrame frame, LfFrame other);

/** Takes one step, in place. */
LfStatus lf_frame_step(LfFrame frame);

/**
 * Has this frame remember its last so many steps, for netcode of your own. After `lf_frame_copy_from` has taken it back,
 * a step then repeats only what differs, with the same bits. At first the window is 0.
 */
LfStatus lf_frame_set_rollback_window(LfFrame frame, uint32_t ticks);

/** The awake bodies that the last step has simulated, and not taken from an earlier run. It needs a rollback window. */
LfStatus lf_frame_stepped_bodies(LfFrame frame, LfBodyId *buffer, size_t capacity, size_t *count);

/** How many steps have led to it. */
LfStatus lf_frame_tick(LfFrame frame, LfTick *result);

/** A hash of all of it. With bodies and joints alone, that is `lf_frame_physics_checksum`. */
LfStatus lf_frame_checksum(LfFrame frame, LfChecksum *result);

/** A hash of its bodies, joints and assets, as `lockframe run` prints it. */
LfStatus lf_frame_physics_checksum(LfFrame frame, LfChecksum *result);

/** Sets the gravity, in m/s². */
LfStatus lf_frame_set_gravity(LfFrame frame, LfFxVec3 gravity);

/** The game's own state. At first it is empty. */
LfStatus lf_frame_data(LfFrame frame, uint8_t *buffer, size_t capacity, size_t *count);

/** Replaces the game's own state, by up to 16 MiB. It is cloned, hashed, saved and compared with the rest. */
LfStatus lf_frame_set_data(LfFrame frame, const uint8_t *data, size_t data_count);

/** Starts the frame's random numbers anew. At first the seed is 0. */
LfStatus lf_frame_seed_random(LfFrame frame, uint64_t seed);

/** A random whole number from 0 to one below the bound. A bound of 0 gives 0. */
LfStatus lf_frame_random_below(LfFrame frame, uint32_t bound, uint32_t *result);

/** A random number from `min` to just below `max`. */
LfStatus lf_frame_random_range(LfFrame frame, LfFx min, LfFx max, LfFx *result);

/** A snapshot to roll back to. It shares all that neither changes, so it costs next to nothing. */
LfStatus lf_frame_clone(LfFrame frame, LfFrame *result);

/**
 * The bodies and joints of a level that `lockframe bake` wrote. To spawn what it lacks, give it assets that were read
 * from the same bytes, and then added to.
 */
LfStatus lf_frame_from_level(const uint8_t *bytes, size_t bytes_count, LfAssets assets /* optional */, LfFrame *result);

/**
 * Reads a snapshot, with the assets that it was saved with. Without those, it must hold them itself. Of one that a
 * Rust game or an engine has saved, it reads the physics alone.
 */
LfStatus lf_frame_from_bytes(const uint8_t *bytes, size_t bytes_count, LfAssets assets /* optional */, LfFrame *result);

/** A snapshot to send or to store. With its assets in it, the tool can view, run and diff it. */
LfStatus lf_frame_to_bytes(LfFrame frame, bool with_assets, uint8_t *buffer, size_t capacity, size_t *count);

/** The bytes that turn a base into this frame. Their number follows what differs. */
LfStatus lf_frame_to_delta(LfFrame frame, LfFrame base, uint8_t *buffer, size_t capacity, size_t *count);

/** Applies a delta whose base equals this frame. */
LfStatus lf_frame_apply_delta(LfFrame frame, const uint8_t *delta, size_t delta_count);

/** Each field in which another frame differs, a line each. It is empty for equal frames. */
LfStatus lf_frame_diff(LfFrame frame, LfFrame other, char *buffer, size_t capacity, size_t *count);

/** The assets that it was made with. */
LfStatus lf_frame_assets(LfFrame frame, LfAssets *result);

/**
 * The body of a name in the level or snapshot that the frame was read from. Names are no state: a rule's frame and a
 * late joiner's have none. So look them up in the level, before a match.
 */
LfStatus lf_frame_find_body(LfFrame frame, const char *name, LfBodyId *result);

/** Adds a body. */
LfStatus lf_frame_spawn(LfFrame frame, LfBodyDef def, LfBodyId *result);

/** Removes a body, with its joints and the bodies that are attached to it. */
LfStatus lf_frame_remove(LfFrame frame, LfBodyId body);

/** Whether it has a body. */
LfStatus lf_frame_contains(LfFrame frame, LfBodyId body, bool *result);

/** How many bodies it has. */
LfStatus lf_frame_body_count(LfFrame frame, uint32_t *result);

/** All bodies, in order of creation. */
LfStatus lf_frame_bodies(LfFrame frame, LfBodyId *buffer, size_t capacity, size_t *count);

/** The tag of each of those. */
LfStatus lf_frame_tags(LfFrame frame, LfUserTag *buffer, size_t capacity, size_t *count);

/** Reads a body. */
LfStatus lf_frame_body(LfFrame frame, LfBodyId body, LfBodyState *result);

/** Teleports a body, or a character. */
LfStatus lf_frame_set_position(LfFrame frame, LfBodyId body, LfFxVec3 position);

/** Turns a body at once. */
LfStatus lf_frame_set_rotation(LfFrame frame, LfBodyId body, LfFxQuat rotation);

/** Has a kinematic body go to a pose in the next step, and push what is in its way. */
LfStatus lf_frame_set_target(LfFrame frame, LfBodyId body, LfFxPose pose);

/** Sets a body's velocity, in m/s. */
LfStatus lf_frame_set_velocity(LfFrame frame, LfBodyId body, LfFxVec3 velocity);

/** Sets a body's spin, in rad/s. */
LfStatus lf_frame_set_angular_velocity(LfFrame frame, LfBodyId body, LfFxVec3 velocity);

/** Pushes a body throughout the next step, in newtons. */
LfStatus lf_frame_apply_force(LfFrame frame, LfBodyId body, LfFxVec3 force);

/** The same, at a point of the world. */
LfStatus lf_frame_apply_force_at(LfFrame frame, LfBodyId body, LfFxVec3 force, LfFxVec3 point);

/** Turns a body throughout the next step, in N·m. */
LfStatus lf_frame_apply_torque(LfFrame frame, LfBodyId body, LfFxVec3 torque);

/** Changes a body's momentum at once, in N·s. */
LfStatus lf_frame_apply_impulse(LfFrame frame, LfBodyId body, LfFxVec3 impulse);

/** The same, at a point of the world. */
LfStatus lf_frame_apply_impulse_at(LfFrame frame, LfBodyId body, LfFxVec3 impulse, LfFxVec3 point);

/** Changes a body's angular momentum at once, in N·m·s. */
LfStatus lf_frame_apply_angular_impulse(LfFrame frame, LfBodyId body, LfFxVec3 impulse);

/** Changes what moves a body. */
LfStatus lf_frame_set_kind(LfFrame frame, LfBodyId body, LfBodyKind kind);

/** Takes a body out of steps and queries, or puts it back. */
LfStatus lf_frame_set_enabled(LfFrame frame, LfBodyId body, bool is_enabled);

/** Gives a body another shape. */
LfStatus lf_frame_set_collider(LfFrame frame, LfBodyId body, LfColliderId collider);

/** Gives a body another surface. */
LfStatus lf_frame_set_material(LfFrame frame, LfBodyId body, LfMaterialId material);

/** Sets a body's mass, in kilograms. */
LfStatus lf_frame_set_mass(LfFrame frame, LfBodyId body, LfFx mass);

/** Sets the layers that a body is in, and those that it collides with. */
LfStatus lf_frame_set_layers(LfFrame frame, LfBodyId body, LfLayers layers, LfLayers mask);

/** Sets how fast a body loses its velocity and its spin, per second. */
LfStatus lf_frame_set_damping(LfFrame frame, LfBodyId body, LfFx linear, LfFx angular);

/** Sets the multiple of gravity that a body feels. */
LfStatus lf_frame_set_gravity_factor(LfFrame frame, LfBodyId body, LfFx factor);

/** Sets the axes that a body cannot move along or turn about, with the bits of a `LfBodyDef`. */
LfStatus lf_frame_set_locks(LfFrame frame, LfBodyId body, uint8_t locks);

/** Gives a body another tag. */
LfStatus lf_frame_set_tag(LfFrame frame, LfBodyId body, LfUserTag tag);

/** Has two bodies pass through each other, or collide again. */
LfStatus lf_frame_set_ignored(LfFrame frame, LfBodyId first, LfBodyId second, bool is_ignored);

/** Joins two bodies. */
LfStatus lf_frame_join(LfFrame frame, LfBodyId first, LfBodyId second, LfJointDef def, LfJointId *result);

/** Removes a joint. */
LfStatus lf_frame_remove_joint(LfFrame frame, LfJointId joint);

/** Whether it has a joint. One that has broken is gone. */
LfStatus lf_frame_contains_joint(LfFrame frame, LfJointId joint, bool *result);

/** All joints, in order of creation. */
LfStatus lf_frame_joints(LfFrame frame, LfJointId *buffer, size_t capacity, size_t *count);

/** Reads a joint. */
LfStatus lf_frame_joint(LfFrame frame, LfJointId joint, LfJointAxis axis, LfJointState *result);

/** Keeps an axis between two values. Equal ones lock it. */
LfStatus lf_frame_set_joint_limits(LfFrame frame, LfJointId joint, LfJointAxis axis, LfFx min, LfFx max);

/** Drives an axis at a velocity, with a limited force or torque. At a velocity of 0 that is a brake. */
LfStatus lf_frame_set_joint_motor(LfFrame frame, LfJointId joint, LfJointAxis axis, LfFx velocity, LfFx max_force);

/** Drives an axis to a position, at up to a speed, and holds it there. It replaces a motor. */
LfStatus lf_frame_set_joint_servo(
    LfFrame frame,
    LfJointId joint,
    LfJointAxis axis,
    LfFx target,
    LfFx speed,
    LfFx max_force);

/**
 * Gives an axis a spring that swings at a frequency, whatever the masses. At a damping ratio of 1 it just does not
 * overshoot.
 */
LfStatus lf_frame_set_joint_spring(
    LfFrame frame,
    LfJointId joint,
    LfJointAxis axis,
    LfFx target,
    LfFx hertz,
    LfFx damping_ratio);

/** Frees an axis of its limits, its motor and its spring. */
LfStatus lf_frame_clear_joint_axis(LfFrame frame, LfJointId joint, LfJointAxis axis);

/** The nearest hit of a ray within a distance. Its direction may have any length but zero. */
LfStatus lf_frame_cast_ray(
    LfFrame frame,
    LfFxVec3 origin,
    LfFxVec3 direction,
    LfFx distance,
    LfQueryFilter filter,
    bool *found, LfHit *result);

/** Every hit of a ray, nearest first: one for each body, or for each child of a compound. */
LfStatus lf_frame_cast_ray_all(
    LfFrame frame,
    LfFxVec3 origin,
    LfFxVec3 direction,
    LfFx distance,
    LfQueryFilter filter,
    LfHit *buffer, size_t capacity, size_t *count);

/** The nearest hit of a shape that moves, and does not turn. */
LfStatus lf_frame_cast_shape(
    LfFrame frame,
    LfShape shape,
    LfFxPose start,
    LfFxVec3 direction,
    LfFx distance,
    LfQueryFilter filter,
    bool *found, LfHit *result);

/** All that a shape overlaps. */
LfStatus lf_frame_overlap(
    LfFrame frame,
    LfShape shape,
    LfFxPose pose,
    LfQueryFilter filter,
    LfHit *buffer, size_t capacity, size_t *count);

/** The closest point of all that lies within a distance of a point, nearest first. */
LfStatus lf_frame_closest_points(
    LfFrame frame,
    LfFxVec3 point,
    LfFx distance,
    LfQueryFilter filter,
    LfHit *buffer, size_t capacity, size_t *count);

/** The events of the last step, in an order that is the same on every peer. */
LfStatus lf_frame_events(LfFrame frame, LfPhysicsEvent *buffer, size_t capacity, size_t *count);

/** The points at which a body was touched in the last step. */
LfStatus lf_frame_contacts(LfFrame frame, LfBodyId body, LfContact *buffer, size_t capacity, size_t *count);

/**
 * Adds a character, and gives its body. `lf_frame_remove` and `lf_frame_set_position` act on both, and an impulse
 * becomes a knock. Its shape, kind, mass and layers cannot be changed.
 */
LfStatus lf_frame_spawn_character(LfFrame frame, LfCharacterDef def, LfBodyId *result);

/** Reads a character. */
LfStatus lf_frame_character(LfFrame frame, LfBodyId body, LfCharacterState *result);

/** Has a character walk at a level velocity, and fall. Call it once a tick, after the step. */
LfStatus lf_frame_move_character(LfFrame frame, LfBodyId body, LfFxVec3 velocity);

/** Sets a character's upward speed, in m/s. It need not be grounded. */
LfStatus lf_frame_jump_character(LfFrame frame, LfBodyId body, LfFx speed);

/** Has a character crouch, or stand up where there is room. */
LfStatus lf_frame_crouch_character(LfFrame frame, LfBodyId body, bool crouches);

/** Adds a velocity to a character, until the ground or a wall has stopped it. */
LfStatus lf_frame_knock_back_character(LfFrame frame, LfBodyId body, LfFxVec3 velocity);

/**
 * Makes a dynamic body a car that is easy to drive. Its four wheels are mirror images of one, and get their steering
 * and torques from the body's mass.
 */
LfStatus lf_frame_add_car(LfFrame frame, LfBodyId body, LfWheelDef wheel);

/** Gives a dynamic body any wheels, in place of those that it has. */
LfStatus lf_frame_add_vehicle(LfFrame frame, LfBodyId body, const LfWheelDef *wheels, size_t wheels_count);

/** Gives a vehicle its wheels' forces for the next step. Call it once a tick, also while nobody drives. */
LfStatus lf_frame_drive(LfFrame frame, LfBodyId body, LfControls controls);

/** A vehicle's wheels. A car's are front left, front right, rear left and rear right. */
LfStatus lf_frame_wheels(LfFrame frame, LfBodyId body, LfWheelState *buffer, size_t capacity, size_t *count);

/**
 * Seven floats for each of `lf_frame_bodies`: its position, and then its quaternion with W last. Given the frame before
 * this one, they lie between the two.
 */
LfStatus lf_frame_poses(
    LfFrame frame,
    LfView view,
    LfFrame previous /* optional */,
    float *buffer, size_t capacity, size_t *count);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_frame_free(LfFrame frame);

/* ---- LfBodyDef ---- */

/** A dynamic body at rest at the origin, which still needs a collider. */
LfBodyDef lf_body_def_default(void);

/** A body at rest at the origin. */
LfBodyDef lf_body_def_new(LfBodyKind kind, LfColliderId collider);

/* ---- LfJointDef ---- */

/** A weld. */
LfJointDef lf_joint_def_default(void);

/** A joint along X that never breaks. */
LfJointDef lf_joint_def_new(LfJointKind kind, LfFxVec3 anchor);

/* ---- LfQueryFilter ---- */

/** Each field at its default. */
LfQueryFilter lf_query_filter_default(void);

/* ---- LfCharacterDef ---- */

/** A person at the origin, who turns with the ground and keeps its velocity in a jump. */
LfCharacterDef lf_character_def_default(void);

/** A person at a position. */
LfCharacterDef lf_character_def_new(LfFxVec3 position);

/* ---- LfWheelDef ---- */

/** A car's wheel at the body's origin. */
LfWheelDef lf_wheel_def_default(void);

/** A wheel that neither steers, drives nor brakes. */
LfWheelDef lf_wheel_def_new(LfFxVec3 mount, LfFx radius);

/* ---- LfControls ---- */

/** Each field at its default. */
LfControls lf_controls_default(void);

/* ---- LfView ---- */

/** The latest tick, from the world's origin. */
LfView lf_view_default(void);

/** A moment between two ticks, from the world's origin. */
LfView lf_view_new(float fraction);

/* ---- LfCue ---- */

/** All of it is 0. */
LfCue lf_cue_default(void);

/* ---- LfTurn ---- */

/** The tick that the inputs belong to: the frame's before the step, and one less after it. */
LfStatus lf_turn_tick(LfTurn turn, LfTick *result);

/** The number of seats, taken or not. */
LfStatus lf_turn_players(LfTurn turn, uint8_t *result);

/** Whether a seat is taken. A player who is idle or late is still present. */
LfStatus lf_turn_is_present(LfTurn turn, LfPlayerId player, bool *result);

/** A player's input, of the match's input size. It is all zeros before the first, and for an empty seat. */
LfStatus lf_turn_input(LfTurn turn, LfPlayerId player, uint8_t *buffer, size_t capacity, size_t *count);

/** How many commands a player has given for this tick. */
LfStatus lf_turn_command_count(LfTurn turn, LfPlayerId player, uint32_t *result);

/** One of those. */
LfStatus lf_turn_command(
    LfTurn turn,
    LfPlayerId player,
    uint32_t index,
    uint8_t *buffer, size_t capacity, size_t *count);

/** Asks for something to be shown or played, once however often this tick runs. */
LfStatus lf_turn_emit(LfTurn turn, LfCue cue);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_turn_free(LfTurn turn);

/* ---- LfTimelineOptions ---- */

/** For two players with inputs of one byte. */
LfTimelineOptions lf_timeline_options_default(void);

/** The defaults, for a match of this size. */
LfTimelineOptions lf_timeline_options_new(uint8_t players, uint8_t input_size);

/* ---- LfTimeline ---- */

/**
 * Starts a match from a copy of a frame, which is the same on every peer. Change the game's name whenever the same
 * inputs would lead to another frame, as from "arena 1" to "arena 2".
 */
LfStatus lf_timeline_new(LfFrame start, const char *game, LfTimelineOptions options, LfTimeline *result);

/** Joins or watches a match, from what `lf_timeline_to_bytes` wrote. The players and the input size are that match's. */
LfStatus lf_timeline_from_bytes(
    const uint8_t *bytes, size_t bytes_count,
    const char *game,
    LfAssets assets,
    LfTimelineOptions options,
    LfTimeline *result);

/** All that a late joiner needs but the assets: the confirmed frame, the seats and the inputs since. */
LfStatus lf_timeline_to_bytes(LfTimeline timeline, uint8_t *buffer, size_t capacity, size_t *count);

/**
 * Gives what a player at this peer does now, for packets to carry. A command is bytes that are sent only now and then,
 * up to 1,000 for a tick. It is never predicted, lost or doubled.
 */
LfStatus lf_timeline_add_local_input(
    LfTimeline timeline,
    LfPlayerId player,
    const uint8_t *input, size_t input_count,
    const uint8_t *command /* optional */, size_t command_count);

/** Delays local inputs by so many ticks, which spares the other peers as many of rollback. At first it is 0. */
LfStatus lf_timeline_set_input_delay(LfTimeline timeline, uint8_t ticks);

/**
 * What a player at this peer sends to another in each frame: its inputs, a checksum and its clock. The transport may
 * lose, repeat and reorder packets. Each has under 1,200 bytes.
 */
LfStatus lf_timeline_write_packet(
    LfTimeline timeline,
    LfPlayerId sender,
    LfPlayerId receiver,
    uint8_t *buffer, size_t capacity, size_t *count);

/** Takes what `lf_timeline_write_packet` gave for the same two players. If it refuses an input, those before that count. */
LfStatus lf_timeline_read_packet(
    LfTimeline timeline,
    LfPlayerId sender,
    LfPlayerId receiver,
    const uint8_t *packet, size_t packet_count);

/**
 * Any player's real inputs from a tick on, in under 1,200 bytes. They are for a spectator, or for a peer who lacks the
 * last ones of a player who has gone. That peer names its `lf_timeline_first_missing_input`.
 */
LfStatus lf_timeline_write_inputs(
    LfTimeline timeline,
    LfPlayerId player,
    LfTick from,
    uint8_t *buffer, size_t capacity, size_t *count);

/** Takes what `lf_timeline_write_inputs` gave, from a trusted peer. If it refuses an input, those before that count. */
LfStatus lf_timeline_read_inputs(LfTimeline timeline, const uint8_t *inputs, size_t inputs_count);

/** Gives any player's real input for a tick, for a protocol of your own. Any order will do, and repeats are harmless. */
LfStatus lf_timeline_add_input(
    LfTimeline timeline,
    LfPlayerId player,
    LfTick tick,
    const uint8_t *input, size_t input_count,
    const uint8_t *command /* optional */, size_t command_count);

/** Gives a peer's `lf_timeline_checksum`, for a protocol of your own. */
LfStatus lf_timeline_add_checksum(LfTimeline timeline, LfPlayerId player, LfTick tick, LfChecksum checksum);

/** Has a player take a seat from a tick on. Every peer must make the same call before it has confirmed that tick. */
LfStatus lf_timeline_join(LfTimeline timeline, LfPlayerId player, LfTick tick);

/** Empties a seat from a tick on, so that it holds nobody up. The rule of `lf_timeline_join` holds. */
LfStatus lf_timeline_leave(LfTimeline timeline, LfPlayerId player, LfTick tick);

/** The first tick that lacks a player's input, unless none will. One whose link has died leaves at that tick. */
LfStatus lf_timeline_first_missing_input(LfTimeline timeline, LfPlayerId player, bool *found, LfTick *result);

/** How many ticks from the present on have all their inputs. A late joiner or a spectator catches up by advancing so often. */
LfStatus lf_timeline_ready_ticks(LfTimeline timeline, uint32_t *result);

/** Corrects what was predicted wrongly, and runs one more tick unless that would predict too far. */
LfStatus lf_timeline_advance(LfTimeline timeline, LfRules rules, LfProgress *result);

/** Only corrects: for a pause, or for the end of a match. */
LfStatus lf_timeline_correct(LfTimeline timeline, LfRules rules, LfProgress *result);

/**
 * Recovers from a desync with another peer's confirmed frame, and plays to the present again. The desync's report is
 * dropped, and a replay starts anew.
 */
LfStatus lf_timeline_adopt(LfTimeline timeline, LfFrame frame, LfRules rules, LfProgress *result);

/** The number of seats, taken or not. */
LfStatus lf_timeline_players(LfTimeline timeline, uint8_t *result);

/** The latest tick, which may rest on predictions. */
LfStatus lf_timeline_tick(LfTimeline timeline, LfTick *result);

/** The latest tick that rests on real inputs alone. */
LfStatus lf_timeline_confirmed_tick(LfTimeline timeline, LfTick *result);

/** By what part to lengthen the time between ticks for now, from 0 to 0.1, so that all peers share the rollbacks evenly. */
LfStatus lf_timeline_slowdown(LfTimeline timeline, LfFx *result);

/** The checksum of a confirmed tick that is still kept. */
LfStatus lf_timeline_checksum(LfTimeline timeline, LfTick tick, LfChecksum *result);

/** A copy of the frame at a tick that is kept. Only rules change a match. */
LfStatus lf_timeline_frame_at(LfTimeline timeline, LfTick tick, LfFrame *result);

/** The same, into a frame that exists. */
LfStatus lf_timeline_copy_frame(LfTimeline timeline, LfTick tick, LfFrame target);

/** The bodies of the latest tick, in order of creation. */
LfStatus lf_timeline_bodies(LfTimeline timeline, LfBodyId *buffer, size_t capacity, size_t *count);

/** The tag of each of those. */
LfStatus lf_timeline_tags(LfTimeline timeline, LfUserTag *buffer, size_t capacity, size_t *count);

/**
 * Seven floats for each of those, as `lf_frame_poses` gives them. They lie between the last two ticks, and corrections
 * are eased.
 */
LfStatus lf_timeline_poses(LfTimeline timeline, LfView view, float *buffer, size_t capacity, size_t *count);

/** What became of cues in the last advance, in order. */
LfStatus lf_timeline_cues(LfTimeline timeline, LfCueReport *buffer, size_t capacity, size_t *count);

/** The bodies that the last advance has stepped again. */
LfStatus lf_timeline_stepped_bodies(LfTimeline timeline, LfBodyId *buffer, size_t capacity, size_t *count);

/** The first desync, if there has been one. */
LfStatus lf_timeline_desync(LfTimeline timeline, bool *found, LfDesync *result);

/**
 * A replay of the ticks that led to that desync. The diff of two peers' reports names the cause, by `lockframe diff` or
 * by `lf_replay_diff`.
 */
LfStatus lf_timeline_desync_report(LfTimeline timeline, uint8_t *buffer, size_t capacity, size_t *count);

/** Forgets that desync and its report, so that another can be seen. Call it once the other peer has recovered. */
LfStatus lf_timeline_clear_desync(LfTimeline timeline);

/** The match up to the confirmed tick, with its assets. It needs the option `records`. */
LfStatus lf_timeline_replay(LfTimeline timeline, uint8_t *buffer, size_t capacity, size_t *count);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_timeline_free(LfTimeline timeline);

/* ---- LfReplay ---- */

/** Opens what `lf_timeline_replay` or `lf_timeline_desync_report` gave, at its first tick. */
LfStatus lf_replay_new(const uint8_t *bytes, size_t bytes_count, const char *game, LfReplay *result);

/** The tick of its start. */
LfStatus lf_replay_first_tick(LfReplay replay, LfTick *result);

/** The tick of its end. */
LfStatus lf_replay_last_tick(LfReplay replay, LfTick *result);

/** A copy of the frame that it has reached. */
LfStatus lf_replay_frame(LfReplay replay, LfFrame *result);

/** The same, into a frame that exists. */
LfStatus lf_replay_copy_frame(LfReplay replay, LfFrame target);

/** Plays one tick. It gives false at the end. */
LfStatus lf_replay_advance(LfReplay replay, LfRules rules, bool *result);

/** The cues of the last advance. */
LfStatus lf_replay_cues(LfReplay replay, LfCue *buffer, size_t capacity, size_t *count);

/** Goes to any tick, from the key frame before it. There is one every 300 ticks. */
LfStatus lf_replay_seek(LfReplay replay, LfTick tick, LfRules rules);

/** Plays all of it, and gives the first tick whose checksum is not the recorded one, if there is one. */
LfStatus lf_replay_verify(LfReplay replay, LfRules rules, bool *found, LfTick *result);

/** The first tick at which another peer's file differs, and in what, as `lockframe diff` tells it. It is empty if they agree. */
LfStatus lf_replay_diff(LfReplay replay, LfReplay other, char *buffer, size_t capacity, size_t *count);

/** Frees it. A handle of zeros is ignored. */
LfStatus lf_replay_free(LfReplay replay);

#ifdef __cplusplus
}
#endif

#endif
