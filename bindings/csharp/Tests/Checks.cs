using System.Runtime.CompilerServices;

namespace Lockframe.Tests;

/// <summary>What C# alone can get wrong. No test framework comes with the SDK, so a failure is an exception.</summary>
internal static class Checks
{
    public static void RunAll()
    {
        Action[] checks =
        [
            OperatorsRoundToNearestAndSaturate,
            MistakesAreExceptions,
            ARulesExceptionComesOutOfAdvanceAndTheMatchGoesOn,
            ForgottenObjectsAreFreedBesideLiveOnes,
            ATickAllocatesNothing,
        ];
        foreach (var check in checks)
        {
            check();
            Console.WriteLine($"ok {check.Method.Name}");
        }
    }

    private static void OperatorsRoundToNearestAndSaturate()
    {
        static long Nearest(Int128 numerator, Int128 denominator)
        {
            var size = (2 * Int128.Abs(numerator) + Int128.Abs(denominator)) / (2 * Int128.Abs(denominator));
            return (long)Int128.Min(size, long.MaxValue) * Int128.Sign(numerator) * Int128.Sign(denominator);
        }
        var random = new Random(1);
        long Bits() => (random.NextInt64(long.MinValue, long.MaxValue) >> random.Next(64)) & (-1L << random.Next(16));
        for (var round = 0; round < 100_000; round++)
        {
            var (a, b) = (Bits(), Bits());
            Expect((Fx.FromBits(a) * Fx.FromBits(b)).Bits == Nearest((Int128)a * b, 65536));
            Expect(b == 0 || (Fx.FromBits(a) / Fx.FromBits(b)).Bits == Nearest((Int128)a * 65536, b));
        }
        Expect(Fx.MaxValue + 1 == Fx.MaxValue && Fx.One / 0 == Fx.MaxValue && -Fx.One < 0);
        Expect((int)(Fx)(-2.75) == -2 && ((Fx)(-2.75)).ToString() == "-2.75" && (float)(Fx)0.5f == 0.5f);
        Expect((Tick)5 + 2 > 6 && (Tick)1 - 2 == 0 && (~(Layers)1 & 3) == 2 && $"{(Checksum)255}" == "00000000000000ff");
        Expect(new FxVec3(3, 0, 4).Length() == 5 && -new FxVec3(2, 4, 6) / 2 == new FxVec3(-1, -2, -3));
    }

    private static void MistakesAreExceptions()
    {
        using var yard = new Yard();
        using var assets = yard.Start.Assets();
        var frame = yard.Start.Clone();
        ExpectRefusal(Status.InvalidArgument, () => _ = (Fx)double.NaN);
        ExpectRefusal(Status.InvalidArgument, () => frame.Spawn(new() { Kind = (BodyKind)9 }));
        ExpectRefusal(Status.InvalidArgument, () => frame.Join(default, default, new JointDef((JointKind)99, default)));
        ExpectRefusal(Status.InvalidArgument, () => assets.Collider(null!));
        ExpectRefusal(Status.InvalidArgument, () => assets.Collider("cube\0s"));
        ExpectRefusal(Status.NotFound, () => frame.Body(12345));
        ExpectRefusal(Status.InvalidHandle, () => frame.CopyFrom(null!));
        ExpectRefusal(Status.InvalidData, () => Frame.FromBytes([]));
        ExpectRefusal(Status.BufferTooShort, () => frame.Poses(View.Default, null, new float[7]));
        Expect(ExpectRefusal(Status.NotFound, () => assets.Collider("größe 🧊")).Message.Contains("größe 🧊"));
        Expect(frame.Poses(View.Default).Length == 7 * frame.BodyCount() && frame.Diff(yard.Start).Length == 0);

        using var loaded = Frame.FromBytes(frame.ToBytes(false), assets);
        Expect(loaded.Checksum() == frame.Checksum());
        frame.Dispose();
        frame.Dispose();
        ExpectRefusal(Status.InvalidHandle, frame.Step);
    }

    private sealed class Before(Action<Frame> rule) : IRules
    {
        public void BeforeStep(Frame frame, Turn turn) => rule(frame);

        public void AfterStep(Frame frame, Turn turn)
        {
        }
    }

    private static void ARulesExceptionComesOutOfAdvanceAndTheMatchGoesOn()
    {
        using var yard = new Yard();
        using var outer = yard.NewTimeline();
        using var inner = yard.NewTimeline();
        Frame? kept = null;
        var faulty = new Before(frame =>
        {
            kept = frame;
            inner.Advance(yard);
            frame.SetData([7, 7]);
            outer.Tick();
        });
        ExpectRefusal(Status.Busy, () => outer.Advance(faulty));
        ExpectRefusal(Status.InvalidHandle, () => kept?.Tick());
        using var after = outer.FrameAt(1);
        Expect(after.Data() is [7, 7] && inner.Tick() == 1 && outer.Advance(yard).HasAdvanced);
    }

    private static void ForgottenObjectsAreFreedBesideLiveOnes()
    {
        using var yard = new Yard();
        var expected = yard.Start.Checksum();
        Parallel.For(0, 5_000, round =>
        {
            Expect(yard.Start.Clone().Checksum() == expected);
            if (round % 500 == 0)
            {
                GC.Collect();
            }
        });
        GC.WaitForPendingFinalizers();
        Expect(yard.Start.Checksum() == expected);
    }

    private static void ATickAllocatesNothing()
    {
        using var yard = new Yard();
        using var shown = yard.Start.Clone();
        Timeline[] peers = [yard.NewTimeline(), yard.NewTimeline(), yard.NewTimeline()];
        var (packet, poses, cues) = (new byte[1024], new float[1024], new CueReport[256]);
        uint Play(int ticks)
        {
            uint rolledBack = 0;
            for (var tick = 0; tick < ticks; tick++)
            {
                for (byte seat = 0; seat < Yard.Players; seat++)
                {
                    var peer = peers[seat];
                    peer.AddLocalInput(seat, [(byte)(tick * 7), 100], packet.AsSpan(0, tick == 10 ? 1 : 0));
                    rolledBack += peer.Advance(yard).RolledBackTicks;
                    peer.Cues(cues);
                    peer.Poses(new View(0.5f), poses);
                    peer.CopyFrame(peer.Tick(), shown);
                    Expect(peer.Desync() is null);
                    for (var ahead = 1; ahead < Yard.Players; ahead++)
                    {
                        var other = (byte)((seat + ahead) % Yard.Players);
                        peers[other].ReadPacket(seat, other, peer.WritePacket(seat, other, packet));
                    }
                }
            }
            return rolledBack;
        }
        Play(60);
        var before = GC.GetAllocatedBytesForCurrentThread();
        var rolledBack = Play(200);
        Expect(GC.GetAllocatedBytesForCurrentThread() == before && rolledBack > 100);
        Array.ForEach(peers, peer => peer.Dispose());
    }

    private static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string condition = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"expected {condition}");
        }
    }

    private static LockframeException ExpectRefusal(Status status, Action call)
    {
        try
        {
            call();
        }
        catch (LockframeException refusal) when (refusal.Status == status)
        {
            return refusal;
        }
        throw new InvalidOperationException($"expected {status}");
    }
}
