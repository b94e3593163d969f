namespace Lockframe.Tests;

/// <summary>A game for three: a ball, a walker and a car. <c>yard.rs</c> and <c>yard.ts</c> are the same game.</summary>
internal sealed class Yard : IRules, IDisposable
{
    public const string Game = "yard 1";
    public const byte Players = 3;

    private readonly BodyId ball, walker, car;
    private readonly ColliderId sphere;
    private readonly PhysicsEvent[] events = new PhysicsEvent[256];

    public Yard()
    {
        using var assets = new Assets();
        ColliderId Add(string name, Shape shape)
        {
            using (shape)
            {
                return assets.AddCollider(name, shape);
            }
        }
        var ground = Add("ground", Shape.Cuboid(new(200, 2, 200)));
        var cube = Add("cube", Shape.Cuboid(new(1, 1, 1)));
        var shell = Add("shell", Shape.Cuboid(new(2, 1, 4)));
        sphere = Add("sphere", Shape.Sphere((Fx)0.5));
        var rubber = assets.AddMaterial("rubber", MaterialDef.Default with { Restitution = (Fx)0.7 });

        Start = new Frame(assets, Settings.Default);
        var floor = Start.Spawn(new(BodyKind.Static, ground) { Position = new(0, -1, 0) });
        for (var x = -3; x <= 3; x++)
        {
            Start.Spawn(new(BodyKind.Dynamic, cube) { Position = new(2 * x, 1, -3), Mass = 10 });
        }
        var door = Start.Spawn(new(BodyKind.Dynamic, cube) { Position = new(-3, 2, 3), Mass = 10 });
        Start.SetJointMotor(Start.Join(floor, door, new(JointKind.Hinge, new(-3, 3, 3))), JointAxis.Main, 2, 500);
        ball = Start.Spawn(new(BodyKind.Dynamic, sphere) { Material = rubber, Position = new(0, 1, 0), Mass = 20 });
        walker = Start.SpawnCharacter(new(new(-2, 1, 0)));
        car = Start.Spawn(new(BodyKind.Dynamic, shell) { Position = new(4, 1, 3), Mass = 1000 });
        Start.AddCar(car, WheelDef.Default with { Mount = new((Fx)0.9, (Fx)(-0.3), (Fx)1.3) });
        Start.SetData([0, 0]);
    }

    public Frame Start { get; }

    public Timeline NewTimeline() => new(Start, Game, new TimelineOptions(Players, 2));

    public void BeforeStep(Frame frame, Turn turn)
    {
        var (across, ahead) = Stick(turn, 0);
        frame.ApplyForce(ball, FxQuat.FromAxisAngle(new(0, 1, 0), across) * new FxVec3(0, 0, -200) * ahead);
        var (steering, throttle) = Stick(turn, 2);
        frame.Drive(car, new Controls { Steering = steering, Throttle = throttle });
        Span<byte> command = stackalloc byte[1];
        for (byte player = 0; player < Players; player++)
        {
            for (uint index = 0; index < turn.CommandCount(player); index++)
            {
                var velocity = new FxVec3(frame.RandomRange(-3, 3), Fx.Sqrt(turn.Command(player, index, command)[0]), 0);
                var position = frame.Body(ball).Position + new FxVec3(0, 2, 0);
                frame.Spawn(new(BodyKind.Dynamic, sphere) { Position = position, Velocity = velocity });
            }
        }
    }

    public void AfterStep(Frame frame, Turn turn)
    {
        var (x, z) = Stick(turn, 1);
        frame.MoveCharacter(walker, new(x * (Fx)2.7, 0, Fx.Sin(z)));
        var data = frame.Data(stackalloc byte[2]);
        foreach (var happened in frame.Events(events))
        {
            if (happened.Kind == EventKind.ContactBegan)
            {
                data[0]++;
                turn.Emit(new Cue { Position = happened.Point });
            }
        }
        if (frame.CastRay(new(0, 3, 0), new(0, -1, 0), (Fx)2.5, default) is not null)
        {
            data[1]++;
        }
        frame.SetData(data);
    }

    public void Dispose() => Start.Dispose();

    /// <summary>Each axis from about −1 to 1.</summary>
    private static (Fx, Fx) Stick(Turn turn, PlayerId player)
    {
        var input = turn.Input(player, stackalloc byte[2]);
        return ((Fx)(sbyte)input[0] / 127, (Fx)(sbyte)input[1] / 127);
    }
}
