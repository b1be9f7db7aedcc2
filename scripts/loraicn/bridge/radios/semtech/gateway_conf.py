"""Reads the global_conf.json of a gateway with an SX1301 or SX1302 concentrator."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from loraicn.bridge.radios.radio import Modem
from loraicn.bridge.radios.semtech.forwarders import FORWARDERS, Forwarder
from loraicn.bridge.radios.semtech.uplinks import SAME_CHANNEL
from loraicn.errors import InputError, Location

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|/\*.*?\*/|//[^\n]*', re.DOTALL)


class GatewayConf:
    def __init__(self, path: Path, forwarder: Forwarder) -> None:
        self._path, self._forwarder = path, forwarder
        try:
            self._text = _STRING_OR_COMMENT.sub(
                lambda found: found[1] or "\n" * found[0].count("\n"),
                path.read_text(encoding="utf-8", errors="replace"),
            )
            content = json.loads(self._text)
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", Location(str(path))) from None
        except json.JSONDecodeError as error:
            raise InputError(error.msg, Location(str(path), error.lineno)) from None
        sections = content if isinstance(content, dict) else {}
        if forwarder.section not in sections:
            for name, each in FORWARDERS.items():
                if each.section and each.section in sections:
                    raise self._error(each.section, f"this file needs --forwarder {name}")
            raise self._error("", "it sets up no SX1301 or SX1302 concentrator")
        self._conf: dict[str, Any] = sections[forwarder.section]

    def forwarder_for(self, modem: Modem, channel: int) -> Forwarder:
        """The forwarder as this file sets it up. Refuses a file with which it would stay silent."""
        try:
            self._require_sync_word(modem.sync_word)
            self._require_receiver(modem, channel)
            chain = self._chain_for(channel)
            table = self._conf[f"radio_{chain}"].get("tx_gain_lut") or [
                value for key, value in self._conf.items() if key.startswith("tx_lut_")
            ]
            return self._forwarder._replace(
                powers=tuple(int(each["rf_power"]) for each in table),
                antenna_gain=int(self._conf.get("antenna_gain", 0)),
                chain=chain,
            )
        except KeyError as error:
            raise self._error(self._forwarder.section, f"{error} is missing") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise self._error(self._forwarder.section, f"a value is amiss: {error}") from None

    def _require_sync_word(self, wanted: int) -> None:
        word = 0x34 if self._conf.get("lorawan_public") is True else 0x12
        if word != wanted:
            raise self._error(
                "lorawan_public",
                f"the gateway's sync word is {word:#x}, and the study's {wanted:#x}; set "
                f"lorawan_public to {json.dumps(wanted == 0x34)}, or **.syncWord = {word:#x}",
            )

    def _require_receiver(self, modem: Modem, channel: int) -> None:
        heard = []
        for key, each in self._conf.items():
            if key == "chan_Lora_std":
                rate = each.get("bandwidth"), each.get("spread_factor")
                fits = rate == (modem.bandwidth, modem.spreading_factor)
            else:
                fits = key.startswith("chan_multiSF_") and modem.bandwidth == 125_000
            if fits and each.get("enable"):
                radio = self._conf[f"radio_{each['radio']}"]
                heard += [radio["freq"] + each["if"]] if radio.get("enable") else []
        if not any(abs(each - channel) <= SAME_CHANNEL for each in heard):
            places = ", ".join(f"{each / 1e6:g}" for each in sorted(heard))
            raise self._error(
                "chan_multiSF_0" if modem.bandwidth == 125_000 else "chan_Lora_std",
                f"the gateway hears SF{modem.spreading_factor} at {modem.bandwidth / 1e3:g} kHz "
                f"{f'only on {places} MHz' if heard else 'nowhere'}, not on {channel / 1e6:g} MHz; "
                "change a radio's freq and a channel's if, or commonChannel and gtsChannel",
            )

    def _chain_for(self, channel: int) -> int:
        for chain in (0, 1):
            radio = self._conf.get(f"radio_{chain}", {})
            can_send = radio.get("enable") and radio.get("tx_enable")
            if can_send and radio["tx_freq_min"] <= channel <= radio["tx_freq_max"]:
                return chain
        raise self._error("tx_enable", f"no radio of the gateway sends on {channel / 1e6:g} MHz")

    def _error(self, key: str, cause: str) -> InputError:
        place = self._text.find(f'"{key}"')
        line = self._text.count("\n", 0, place) + 1 if key and place >= 0 else 0
        return InputError(cause, Location(str(self._path), line))
