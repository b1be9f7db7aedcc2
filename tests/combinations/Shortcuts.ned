import loraicn.networks.Internet;

//
// A channel joins the host to each site. It is the shortest way, so the routes take it.
//
network Shortcuts extends Internet
{
    connections:
        for i=0..numSites-1 {
            host.wire++ <--> { delay = 10ms; datarate = 1Mbps; } <--> site[i].wire++;
        }
}
