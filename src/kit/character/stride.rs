//! One tick of a character's motion: ride, get clear, walk or step up, and then fall or keep to the ground.

use alloc::vec::Vec;

use super::{Character, CharacterMover, Ground, MAX_SPEED, PASSING};
use crate::frame::{BodyId, Frame};
use crate::fx;
use crate::math::{Fx, FxPose, FxQuat, FxVec3, div, mul, mul_div};
use crate::query::{Hit, Query, QueryError};

/// The capsule stops this far from what it meets, in metres, so that it can slide along that freely.
const GAP: Fx = fx!(0.002);
/// A way shorter than this, in metres, is rounding.
const NEGLIGIBLE: Fx = fx!(0.0001);
/// The most surfaces that one move slides along, and that one character is pushed clear of.
const MAX_TURNS: usize = 5;
/// An edge bears a character unless it touches the capsule's very side.
const LEAST_RISE: Fx = fx!(0.1);

type Outcome<T> = Result<T, QueryError>;

#[derive(Clone, Copy, PartialEq)]
enum Gait {
    /// Keeps its heading over ground, and takes steep slopes for walls.
    Walking,
    Flying,
}

pub(super) struct Stride<'a> {
    mover: &'a CharacterMover,
    frame: &'a Frame,
    character: Character,
    excluded: Vec<BodyId>,
    hits: Vec<Hit>,
}

fn level(vector: FxVec3) -> FxVec3 {
    FxVec3 { y: Fx::ZERO, ..vector }
}

fn upright(position: FxVec3) -> FxPose {
    FxPose::new(position, FxQuat::IDENTITY)
}

impl<'a> Stride<'a> {
    pub fn new(mover: &'a CharacterMover, frame: &'a Frame, character: Character) -> Self {
        Self {
            mover,
            frame,
            character,
            excluded: character.body.into_iter().collect(),
            hits: Vec::new(),
        }
    }

    pub fn finish(self) -> (Character, Vec<Hit>) {
        (self.character, self.hits)
    }

    /// Goes where the ground has gone since the last move, unless that was teleported.
    pub fn ride(&mut self) -> Outcome<()> {
        let Some(ground) = self.character.ground else { return Ok(()) };
        let Some(body) = self
            .frame
            .body(ground.body)
            .ok()
            .filter(|body| body.placement() == ground.placement && body.pose() != ground.pose)
        else {
            return Ok(());
        };
        let point = body.pose().transform_point(ground.pose.inverse_transform_point(ground.point));
        self.excluded.push(ground.body);
        self.character.position =
            self.slide(self.character.position, point - ground.point, Gait::Flying)?;
        self.excluded.pop();
        self.character.ground = Some(Ground { point, pose: body.pose(), ..ground });
        Ok(())
    }

    /// `way` is level, and `fall` is what gravity adds to the vertical speed.
    pub fn pass(&mut self, way: FxVec3, fall: Fx, rate: Fx) -> Outcome<()> {
        self.get_clear()?;
        let ground = self.character.ground.filter(|_| self.character.vertical_speed <= 0);
        self.walk(way, ground)?;
        let mut landing = None;
        if ground.is_some() {
            // Walking downhill, the ground drops by the way as well.
            landing = self.ground_below(
                self.character.position,
                self.mover.settings.snap_distance + way.length() + GAP * 2,
            )?;
            if landing.is_none() {
                landing = self.wedge(self.character.position)?;
            }
        }
        if landing.is_none() {
            self.character.vertical_speed =
                self.character.vertical_speed.saturating_add(fall).clamp(-MAX_SPEED, MAX_SPEED);
            landing = self.fly(div(self.character.vertical_speed, rate))?;
        }
        if let Some((position, _)) = landing {
            (self.character.position, self.character.vertical_speed) = (position, Fx::ZERO);
        }
        (self.character.grounded, self.character.ground) =
            (landing.is_some(), landing.map(|landing| landing.1));
        Ok(())
    }

    fn query(&self) -> Query<'_> {
        self.frame
            .query(self.mover.settings.world)
            .mask(self.mover.settings.mask)
            .excluding(&self.excluded)
    }

    /// A one-way platform is solid for what meets it within 60° of its side, and is not passing through.
    fn is_solid(&self, hit: &Hit) -> bool {
        let Some((platform, side)) =
            self.frame.body(hit.body).ok().and_then(|body| Some((body, body.one_way()?)))
        else {
            return true;
        };
        let (side, settings) =
            (platform.rotation() * side.normalize_or_zero(), self.frame.settings());
        // A rising platform has come this far into the capsule since the last move.
        let rise = mul_div(
            platform.velocity_at(hit.point).dot(side),
            settings.time_scale().passes().into(),
            settings.tick_rate().into(),
        );
        side.dot(hit.normal) >= fx!(0.5) && hit.depth <= PASSING + rise.max(Fx::ZERO)
    }

    /// Where the capsule stops on a straight way, and what stops it.
    fn sweep(&self, from: FxVec3, way: FxVec3) -> Outcome<(FxVec3, Option<Hit>)> {
        let length = way.length();
        if length < NEGLIGIBLE {
            return Ok((from + way, None));
        }
        let hits =
            self.query().escaping().cast(&self.mover.capsule, upright(from), way, length)?.all();
        let hit = hits.into_iter().find(|hit| self.is_solid(hit));
        Ok((from + hit.map_or(way, |hit| way.map(|c| mul_div(c, hit.distance, length))), hit))
    }

    /// Leaves whatever has moved into the capsule.
    fn get_clear(&mut self) -> Outcome<()> {
        for _ in 0..MAX_TURNS {
            // Unlike an overlap, a cast does not see the back of a one-sided mesh.
            let hits = self
                .query()
                .cast(&self.mover.capsule, upright(self.character.position), -FxVec3::Y, Fx::ZERO)?
                .all();
            let Some(deepest) = hits
                .into_iter()
                .filter(|hit| hit.depth > 0 && self.is_solid(hit))
                .max_by_key(|hit| hit.depth)
            else {
                break;
            };
            // It must not be pushed through something else.
            self.character.position =
                self.sweep(self.character.position, deepest.normal * (deepest.depth + GAP))?.0;
        }
        Ok(())
    }

    /// Follows a way, and slides along what is in it.
    fn slide(&mut self, mut position: FxVec3, mut way: FxVec3, gait: Gait) -> Outcome<FxVec3> {
        let (heading, mut last) = (way, None::<FxVec3>);
        for _ in 0..MAX_TURNS {
            let (stop, hit) = self.sweep(position, way)?;
            let Some(hit) = hit else { return Ok(stop) };
            self.hits.push(hit);
            let (left, is_floor) = (way - (stop - position), hit.normal.y >= self.mover.walkable);
            let normal = if gait == Gait::Walking && !is_floor {
                level(hit.normal).try_normalize().unwrap_or(hit.normal)
            } else {
                hit.normal
            };
            if gait == Gait::Walking && is_floor {
                way = FxVec3 { y: div(-level(left).dot(normal), normal.y), ..left };
                position = self.sweep(stop, FxVec3::Y * GAP)?.0;
            } else {
                way = left - normal * normal.dot(left).min(Fx::ZERO);
                position = self.sweep(stop, normal * GAP)?.0;
            }
            // Between two surfaces, only their crease is left.
            if let Some(last) = last.replace(normal).filter(|last| last.dot(way) < -NEGLIGIBLE) {
                let crease = last.cross(normal).normalize_or_zero();
                way = crease * crease.dot(left);
            }
            if way.normalize_or_zero().dot(heading.normalize_or_zero()) <= 0 {
                break;
            }
        }
        Ok(position)
    }

    fn walk(&mut self, way: FxVec3, ground: Option<Ground>) -> Outcome<()> {
        let (start, first_hit) = (self.character.position, self.hits.len());
        let plain = self.slide(start, way, Gait::Walking)?;
        self.character.position = plain;
        let wall =
            self.hits[first_hit..].iter().find(|hit| hit.normal.y < self.mover.walkable).copied();
        let (Some(ground), Some(wall)) = (ground, wall) else { return Ok(()) };

        // Up, across and down. The way across must bring the capsule's sole over the edge, however slowly it walks.
        let (step, known) = (self.mover.settings.step_height, self.hits.len());
        let raised = self.sweep(start, FxVec3::Y * (step + GAP))?.0;
        let inward = -level(wall.normal).normalize_or_zero();
        let least = if wall.normal.y < LEAST_RISE * 2 {
            self.mover.settings.radius / 32 + GAP * 2
        } else {
            GAP * 2
        };
        let across = self.slide(
            raised - FxVec3::Y * (GAP / 2),
            way + inward * (least - inward.dot(way)).max(Fx::ZERO),
            Gait::Walking,
        )?;
        let landing = self.ground_below(across, across.y - start.y + GAP * 2)?;
        let progress = |end: FxVec3| level(end - start).dot(way.normalize_or_zero());
        if let Some((position, landed)) = landing
            && landed.point.y - ground.point.y <= step + GAP
            && position.y > plain.y + NEGLIGIBLE
            && progress(position) > progress(plain) + NEGLIGIBLE
        {
            self.character.position = position;
            self.hits.drain(first_hit..known);
        } else {
            self.hits.truncate(known);
        }
        Ok(())
    }

    /// Rises or falls by `height`, and tells where it lands, if it does.
    fn fly(&mut self, height: Fx) -> Outcome<Option<(FxVec3, Ground)>> {
        let (start, first_hit) = (self.character.position, self.hits.len());
        if height <= 0
            && let Some(landing) = self.ground_below(start, -height + GAP * 2)?
        {
            return Ok(Some(landing));
        }
        let end = self.slide(start, FxVec3::Y * height, Gait::Flying)?;
        self.character.position = end;
        if self.hits.len() == first_hit {
            return Ok(None);
        }
        if height > 0 {
            self.character.vertical_speed = mul(
                self.character.vertical_speed,
                div(end.y - start.y, height).clamp(Fx::ZERO, Fx::ONE),
            );
            return Ok(None);
        }
        self.ground_below(end, GAP * 2)?
            .map_or_else(|| self.wedge(end), |landing| Ok(Some(landing)))
    }

    /// Where the capsule stands, if slopes that are each too steep hold it between them.
    fn wedge(&mut self, position: FxVec3) -> Outcome<Option<(FxVec3, Ground)>> {
        let (known, trial) = (self.hits.len(), GAP * 64);
        let end = self.slide(position, -FxVec3::Y * trial, Gait::Flying)?;
        let hits = self.hits.split_off(known);
        let last = hits.last().filter(|_| hits.len() > 1 && position.distance(end) < trial / 8);
        Ok(last.and_then(|hit| self.ground_at(hit, hit.normal)).map(|ground| (position, ground)))
    }

    /// Where the capsule would stand, if it meets ground within `depth` below.
    fn ground_below(&self, from: FxVec3, depth: Fx) -> Outcome<Option<(FxVec3, Ground)>> {
        let (stop, Some(hit)) = self.sweep(from, -FxVec3::Y * depth)? else { return Ok(None) };
        let mut normal = hit.normal;
        if (LEAST_RISE..self.mover.walkable).contains(&normal.y) {
            // On an edge, the normal is the capsule's own. The surface just behind the edge decides.
            let reach = self.mover.settings.radius / 8;
            let above =
                hit.point - level(normal).normalize_or_zero() * (reach / 4) + FxVec3::Y * reach;
            let surface = self.query().ray(above, -FxVec3::Y, reach * 2)?.nearest();
            normal = surface
                .filter(|surface| surface.distance > 0)
                .map_or(normal, |surface| surface.normal);
        }
        let rest = FxVec3 { y: (stop.y + GAP).min(from.y.max(stop.y + GAP / 2)), ..stop };
        Ok(self
            .ground_at(&hit, normal)
            .filter(|_| normal.y >= self.mover.walkable)
            .map(|ground| (rest, ground)))
    }

    fn ground_at(&self, hit: &Hit, normal: FxVec3) -> Option<Ground> {
        let body = self.frame.body(hit.body).ok()?;
        Some(Ground {
            body: hit.body,
            point: hit.point,
            normal,
            pose: body.pose(),
            placement: body.placement(),
        })
    }
}
