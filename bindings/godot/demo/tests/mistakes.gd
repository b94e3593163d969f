extends "res://tests/suite.gd"
## A mistake is a warning or an error, and the world goes on. Each test returns the errors that it expects.

const BALL: PackedScene = preload("res://ball.tscn")


class Careless:
	extends Node

	var speed: float = 1.5

	func _get_saved_properties() -> PackedStringArray:
		return ["speed", "sped"]


class Lazy:
	extends Node

	var chore: Callable = func() -> void: pass

	func _before_step() -> void:
		chore.call()


class Impatient:
	extends Node

	func _before_step() -> void:
		var world: LfWorld = get_parent()
		world.step([])
		world.restore(world.save())
		world.despawn(self)


func test_a_wrong_setup_is_a_warning_and_then_an_error() -> PackedStringArray:
	var ball: LfRigidBody = add_ball(Vector3.UP)
	var bodies: Array[Node] = [
		add_body(LfRigidBody.new(), BoxMesh.new().create_trimesh_shape(), Vector3.UP),
		add_body(LfCharacter.new(), BoxShape3D.new(), Vector3.UP),
		add_body(LfVehicle.new(), BoxShape3D.new(), Vector3.UP),
		add_body(LfArea.new(), null, Vector3.UP),
		add_body(LfKinematicBody.new(), SeparationRayShape3D.new(), Vector3.UP),
		add_ball(Vector3(1e10, 0, 0)),
		LfJoint.new(),
	]
	world.add_child(bodies[-1])
	var causes: PackedStringArray = ["concave", "CapsuleShape3D", "LfWheel", "CollisionShape3D"]
	causes.append_array(["SeparationRayShape3D", "position", "node_b"])
	for index: int in bodies.size():
		bodies[index].name = str(index)
		var warnings: PackedStringArray = bodies[index].call(&"get_setup_warnings")
		assert(warnings.size() == 1 and causes[index] in warnings[0], str(warnings))
	var stray: LfArea = add_body(LfArea.new(), SphereShape3D.new(), Vector3.ZERO, self)
	assert(ball.get_setup_warnings().is_empty() and "LfWorld" in stray.get_setup_warnings()[0])
	start()
	run(60)
	assert_near(ball.position, Vector3(0, 0.5, 0), 0.002)
	return causes


func test_a_bad_call_changes_nothing() -> PackedStringArray:
	var ball: LfRigidBody = add_ball(Vector3.UP)
	var stray: LfRigidBody = add_body(LfRigidBody.new(), SphereShape3D.new(), Vector3.ZERO, self)
	start()
	var before: String = checksum()
	stray.get_fx_position()
	ball.teleport(FxVec3.from_ints(1 << 40, 0, 0))
	world.query().cast_ray(FxVec3.new(), FxVec3.new(), Fx.ONE)
	world.spawn(PackedScene.new(), FxVec3.new(), FxQuat.new())
	world.spawn(BALL, FxVec3.from_ints(1 << 40, 0, 0), FxQuat.new())
	world.despawn(stray)
	world.get_input(0)
	Fx.from_float(NAN)
	assert(LfState.from_bytes([1, 2, 3]) == null and LfReplay.open(world, []) == null)
	assert(world.save().with_delta([]) == null and LfTimeline.start(world, 2, 2) == null)
	assert(not LfTimeline.start(world, 2, 0).read_packet(1, [255]))
	assert(checksum() == before and world.get_child_count() == 2)
	var causes: PackedStringArray = ["no LfWorld", "position", "direction", "saved in the project"]
	causes.append_array(["position", "not below", "during a tick", "not a number"])
	return causes + PackedStringArray(["snapshot", "replay", "delta", "no seat 2", "damaged packet"])


func test_a_match_that_is_playing_does_not_start_again() -> PackedStringArray:
	start()
	var played: LfMatch = LfMatch.new()
	played.world = world
	add_child(played)
	played.start()
	var timeline: LfTimeline = played.timeline
	played.start()
	assert(timeline != null and played.timeline == timeline)
	played.free()
	return ["playing already"]


func test_a_float_or_a_misspelt_name_is_not_saved_in_silence() -> PackedStringArray:
	world.add_child(Careless.new())
	start()
	world.save()
	return ["no property `sped`", "`speed`: a value of type FLOAT"]


func test_a_tick_cannot_run_within_another() -> PackedStringArray:
	world.add_child(Impatient.new())
	start()
	run(2)
	assert(world.get_tick() == 2 and world.get_child_count() == 1)
	return ["during a tick", "during a tick"]


func test_a_signals_handler_may_free_its_body_or_its_world() -> void:
	var ball: LfRigidBody = add_ball(Vector3.UP)
	var other: Node = Lazy.new()
	ball.add_child(other)
	start()
	var floor_body: Node = world.get_child(0)
	world.contact_began.connect(func(..._arguments: Array) -> void: ball.free())
	run(60)
	assert(world.get_tick() == 60 and not is_instance_valid(other))
	var lazy: Lazy = Lazy.new()
	floor_body.add_child(lazy)
	var doomed: LfWorld = world
	lazy.chore = func() -> void:
		floor_body.remove_child(lazy)
		add_child(lazy)
		doomed.free()
	world = LfWorld.new()
	doomed.auto_step = true
	get_tree().physics_frame.emit()
	assert(not is_instance_valid(doomed))


func test_what_a_rollback_could_not_undo_is_refused_or_told() -> PackedStringArray:
	var lazy: Lazy = Lazy.new()
	lazy.ready.connect(func() -> void: world.spawn(BALL, FxVec3.new(), FxQuat.new()))
	world.add_child(lazy)
	world.add_child(Area3D.new())
	start()
	assert(world.get_child_count() == 3 and "Area3D" in world.get_setup_warnings()[0])
	world.spawn(BALL, FxVec3.new(), FxQuat.new()).name = "Bullet"
	var timeline: LfTimeline = LfTimeline.start(world, 1, 0)
	lazy.chore = func() -> void: timeline.get_confirmed_tick()
	timeline.advance(0)
	return ["as in `_ready`", "renamed", "during a tick"]
