using System.Globalization;
using Lockframe;
using Lockframe.Tests;

switch (args)
{
    case []:
        Checks.RunAll();
        return 0;
    case ["peer", var seat]:
        Peer.Play(byte.Parse(seat, CultureInfo.InvariantCulture));
        return 0;
    case ["checksum", var path, var text] when uint.TryParse(text, out var ticks):
        using (var frame = Frame.FromBytes(File.ReadAllBytes(path)))
        {
            for (var tick = 0; tick < ticks; tick++)
            {
                frame.Step();
            }
            Console.WriteLine($"tick {frame.Tick()}, checksum {frame.PhysicsChecksum().ToHex()}");
        }
        return 0;
    default:
        Console.Error.WriteLine("usage: run [checksum SNAPSHOT TICKS | peer SEAT]");
        return 2;
}
