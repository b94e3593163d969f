class_name LfMatch
extends Node
## Plays a world's match over the tree's multiplayer peer, with prediction and rollback.
##
## Every peer needs this node at the same path. Seats go by the peers' ids, so the server has seat 0.

## Every peer has played [member last_tick] ticks with the same inputs.
signal finished
## The peers' states differ, and the match has stopped. Save the report for [code]lockframe diff[/code].
signal desynced(tick: int, report: PackedByteArray)
## A player's link is gone, and the match has stopped.
signal player_left(seat: int)

## It keeps still until the match starts.
@export var world: LfWorld
## Each tick of it spares the other peers a tick of rollback.
@export_range(0, 10) var input_delay: int = 2
## With -1 the match has no end.
@export var last_tick: int = -1

## Gives the local player's input, as one [int].
var read_input: Callable = func() -> int: return 0
## Null until the match starts. It has the confirmed state and the replay.
var timeline: LfTimeline

var _peers: PackedInt32Array
var _is_playing: bool = false
var _owed_frames: float = 0.0


func _ready() -> void:
	if world == null:
		push_error("%s needs a world" % name)
		return
	world.auto_step = false
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)


func _physics_process(_delta: float) -> void:
	if timeline == null:
		return
	if _is_playing:
		_play()
	# Also after the end, since another peer may still lack an input.
	for peer: int in multiplayer.get_peers():
		if peer in _peers:
			_receive.rpc_id(peer, timeline.write_packet(_peers.find(peer)))


## Call it on every peer, once all are connected. They need not do so at the same moment.
func start() -> void:
	if _is_playing:
		push_error("%s is playing already" % name)
		return
	_peers = multiplayer.get_peers()
	_peers.append(multiplayer.get_unique_id())
	_peers.sort()
	timeline = LfTimeline.start(world, _peers.size(), get_seat())
	_is_playing = timeline != null
	if _is_playing:
		timeline.set_input_delay(input_delay)


## The local player's seat, or -1 before the start.
func get_seat() -> int:
	return _peers.find(multiplayer.get_unique_id())


func _play() -> void:
	_owed_frames += timeline.get_slowdown()
	if world.get_tick() == last_tick:
		timeline.correct()
	elif _owed_frames >= 1.0:
		_owed_frames -= 1.0
	else:
		var input: int = read_input.call()
		timeline.advance(input)

	if timeline.get_desync_tick() >= 0:
		_is_playing = false
		desynced.emit(timeline.get_desync_tick(), timeline.get_desync_report())
	elif timeline.get_confirmed_tick() == last_tick:
		_is_playing = false
		finished.emit()


@rpc("any_peer", "call_remote", "unreliable")
func _receive(packet: PackedByteArray) -> void:
	var seat: int = _peers.find(multiplayer.get_remote_sender_id())
	if _is_playing and seat >= 0:
		timeline.read_packet(seat, packet)


func _on_peer_disconnected(peer: int) -> void:
	if _is_playing and peer in _peers:
		_is_playing = false
		player_left.emit(_peers.find(peer))
