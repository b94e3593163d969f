namespace Lockframe.Tests;

/// <summary>One seat of the match in <c>ffi/tests/api/languages.rs</c>, which describes the lines that this reads and writes.</summary>
internal static class Peer
{
    private const ulong Ticks = 240;

    public static void Play(byte seat)
    {
        using var yard = new Yard();
        using var timeline = yard.NewTimeline();
        while (Console.ReadLine()?.Split(',') is { } arrived)
        {
            for (byte sender = 0; sender < Yard.Players; sender++)
            {
                if (arrived[sender].Length > 0)
                {
                    timeline.ReadPacket(sender, seat, Convert.FromHexString(arrived[sender]));
                }
            }
            var tick = timeline.Tick().Value;
            if (tick < Ticks)
            {
                timeline.AddLocalInput(seat, [(byte)(tick / 9 * 71), 120], tick == 100 ? [16] : []);
                timeline.Advance(yard);
            }
            else
            {
                timeline.Correct(yard);
            }
            for (byte receiver = 0; receiver < Yard.Players; receiver++)
            {
                Console.Write(receiver == seat ? "," : $"{Convert.ToHexString(timeline.WritePacket(seat, receiver))},");
            }
            Console.WriteLine(timeline.ConfirmedTick() == Ticks ? timeline.Checksum(Ticks).ToHex() : "");
        }
    }
}
