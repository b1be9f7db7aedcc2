"""Stock gateways, through Semtech's packet-forwarder protocol."""
