//! The semtech-udp crate's gateway client. Each line of input is an `rxpk` to send up, and each
//! line of output a `txpk` that came down.

use semtech_udp::client_runtime::{Event, UdpRuntime};
use semtech_udp::{push_data::Packet, MacAddress};
use tokio::io::{stdin, AsyncBufReadExt, BufReader};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let eui = MacAddress::from([1, 2, 3, 4, 5, 6, 7, 8]);
    let server = std::env::args().nth(1).ok_or("the server's address is missing")?;
    let (uplinks, mut downlinks, runtime) =
        UdpRuntime::new_with_outbound_socket("127.0.0.1:0", eui, server).await?;
    let (_trigger, shutdown) = triggered::trigger();
    tokio::spawn(runtime.run(shutdown));

    let mut lines = BufReader::new(stdin()).lines();
    loop {
        tokio::select! {
            line = lines.next_line() => match line? {
                Some(rxpk) => uplinks.send(Packet::from_rxpk(eui, serde_json::from_str(&rxpk)?)).await?,
                None => return Ok(()),
            },
            Some(event) = downlinks.recv() => match event {
                Event::DownlinkRequest(request) => {
                    println!("{}", serde_json::to_string(request.txpk())?);
                    request.ack().await?;
                }
                Event::UnableToParseUdpFrame(error, _) => return Err(error.into()),
                _ => {}
            },
        }
    }
}
