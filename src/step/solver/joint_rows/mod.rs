//! What a joint means: the rows that its definition asks for, and what is reported of it.

mod angles;
mod drive;
mod load;
mod measure;
mod row;

pub use self::angles::{AngleGauge, Angles};
pub use self::drive::{
    SpringRow, default_friction, is_driving, motor_speed, pivot_response, servo_speed,
};
pub use self::load::{JointLoad, JointResult};
pub use self::measure::{MAX_SPAN, anchor_of, gyration_about, reduced_mass};
pub use self::row::{Coordinate, JointRow, Limits, RowKind};
