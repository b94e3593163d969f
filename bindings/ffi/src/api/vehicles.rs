//! Vehicles, which are known by their bodies.

use bytemuck::CheckedBitPattern;
use lockframe::kit::vehicle::{self, Vehicle, Wheel};
use lockframe::prelude as lf;

use super::nonzero;
use crate::{BodyId, Error, Frame, Fx, FxPose, FxVec3, Result};

/// A wheel with its suspension. It is no body, and only feels for the ground.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct WheelDef {
    /// Its centre at the top of its travel, in the body's axes. The body faces −Z.
    pub mount: FxVec3,
    /// The default is 0.35 m.
    pub radius: Fx,
    /// With 0, the default, it is a ray. With a width it is a cylinder, which rolls over kerbs.
    pub width: Fx,
    /// How far it can hang below its mount. The default is 0.3 m.
    pub travel: Fx,
    /// Of its spring. The default is 1.5 Hz.
    pub frequency: Fx,
    /// Of its spring. The default is 0.5.
    pub damping_ratio: Fx,
    /// Its angle at full steering, in radians.
    pub steering: Fx,
    /// At full throttle, in N·m.
    pub drive_torque: Fx,
    /// With the brake fully on, in N·m.
    pub brake_torque: Fx,
    /// With the hand brake on, in N·m.
    pub hand_brake_torque: Fx,
    /// At which its drive ends. The default is 100 m/s.
    pub top_speed: Fx,
}

impl Default for WheelDef {
    /// A car's wheel at the body's origin.
    fn default() -> Self {
        Self::new(FxVec3::ZERO, lf::fx!(0.35))
    }
}

impl WheelDef {
    /// A wheel that neither steers, drives nor brakes.
    pub fn new(mount: FxVec3, radius: Fx) -> Self {
        let wheel = Wheel::new(mount.lf(), radius);
        Self {
            mount,
            radius,
            width: Fx::ZERO,
            travel: wheel.travel,
            frequency: wheel.frequency,
            damping_ratio: wheel.damping_ratio,
            steering: wheel.steering,
            drive_torque: wheel.drive_torque,
            brake_torque: wheel.brake_torque,
            hand_brake_torque: wheel.hand_brake_torque,
            top_speed: wheel.top_speed,
        }
    }

    fn lf(self) -> Wheel {
        Wheel::new(self.mount.lf(), self.radius)
            .width(nonzero(self.width))
            .travel(self.travel)
            .frequency(self.frequency)
            .damping_ratio(self.damping_ratio)
            .steering(self.steering)
            .drive_torque(self.drive_torque)
            .brake_torque(self.brake_torque)
            .hand_brake_torque(self.hand_brake_torque)
            .top_speed(self.top_speed)
    }
}

/// What a driver does.
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
#[repr(C)]
pub struct Controls {
    /// From −1, in reverse, to 1.
    pub throttle: Fx,
    /// From −1, to the left, to 1.
    pub steering: Fx,
    /// From 0 to 1.
    pub brake: Fx,
    /// Whether the hand brake is on.
    pub hand_brake: bool,
}

/// A wheel after its vehicle was last driven.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WheelState {
    /// In the body's axes, to draw it. Its X is its axle.
    pub pose: FxPose,
    /// In rad/s.
    pub spin: Fx,
    /// What it rolls on, or 0.
    pub ground: BodyId,
    /// Whether its tyre has lost its grip.
    pub is_skidding: bool,
}

impl Frame {
    /// Makes a dynamic body a car that is easy to drive. Its four wheels are mirror images of one, and get their steering
    /// and torques from the body's mass.
    pub fn add_car(&mut self, body: BodyId, wheel: WheelDef) -> Result<()> {
        self.add(Vehicle::car(&self.state.frame.body(body.into())?, wheel.lf())?)
    }

    /// Gives a dynamic body any wheels, in place of those that it has.
    pub fn add_vehicle(&mut self, body: BodyId, wheels: &[WheelDef]) -> Result<()> {
        self.add(Vehicle::new(body.into(), wheels.iter().map(|wheel| wheel.lf())))
    }

    /// Gives a vehicle its wheels' forces for the next step. Call it once a tick, also while nobody drives.
    pub fn drive(&mut self, body: BodyId, controls: Controls) -> Result<()> {
        let controls = vehicle::Controls::new()
            .throttle(controls.throttle)
            .steering(controls.steering)
            .brake(controls.brake)
            .hand_brake(controls.hand_brake);
        let found = self.state.game.vehicles.get_mut(&body.into());
        Ok(found.ok_or_else(|| no_vehicle(body))?.advance(&mut self.state.frame, controls)?)
    }

    /// A vehicle's wheels. A car's are front left, front right, rear left and rear right.
    pub fn wheels(&self, body: BodyId) -> Result<Vec<WheelState>> {
        let vehicle = self.state.game.vehicles.get(&body.into()).ok_or_else(|| no_vehicle(body))?;
        let wheels = vehicle.wheel_poses(lf::FxPose::IDENTITY).zip(vehicle.states());
        Ok(wheels
            .map(|(pose, state)| WheelState {
                pose: pose.into(),
                spin: state.spin,
                ground: state.contact.map(|contact| contact.body.into()).unwrap_or_default(),
                is_skidding: state.contact.is_some_and(|contact| contact.is_skidding),
            })
            .collect())
    }

    /// A trial on a clone refuses what every later move would.
    fn add(&mut self, vehicle: Vehicle) -> Result<()> {
        vehicle.clone().advance(&mut self.state.frame.clone(), vehicle::Controls::new())?;
        self.state.game.vehicles.insert(vehicle.body, vehicle);
        Ok(())
    }
}

fn no_vehicle(body: BodyId) -> Error {
    Error::not_found(format!("{} is no vehicle", lf::BodyId::from(body)))
}
