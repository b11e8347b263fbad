"""Clients that stall or give up. The `faults` benchmark does the same to a whole server."""

import socket
import ssl
from threading import Thread

import pytest

from devices import wire
from healthcare.operations import certificates
from healthcare.site import web_server
from tests.healthcare.story import body_of


@pytest.mark.parametrize("shakes_hands", [False, True])
def test_a_client_that_stalls_is_hung_up_on(tmp_path, monkeypatch, shakes_hands):
    monkeypatch.setattr(web_server, "SENDS_WITHIN_S", 0.5)
    made = certificates.of_our_own(tmp_path, ["localhost"])
    context = web_server.ssl_context(None, lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    context.load_cert_chain(made.chain)
    here, there = socket.socketpair()
    trust = ssl.create_default_context(cafile=made.trusted)
    with (
        context.wrap_socket(here, server_side=True, do_handshake_on_connect=False) as server,
        trust.wrap_socket(there, server_hostname="localhost", do_handshake_on_connect=False) as client,
    ):
        if shakes_hands:
            Thread(target=client.do_handshake).start()
            server.do_handshake()
        with pytest.raises(ConnectionResetError):
            server.recv() if shakes_hands else server.do_handshake()


def test_a_report_whose_agent_gave_up_waiting_is_left_for_it_to_send_again(ward, ada):
    here, there = socket.socketpair()

    def post():
        return ada.agent.client.post(wire.PATH, body_of("sad"), wire.MEDIA_TYPE, **{"gunicorn.socket": here})

    with here:
        with there:
            assert post().status_code == 202
        assert (post().status_code, len(ward.stored_clips())) == (408, 1)
