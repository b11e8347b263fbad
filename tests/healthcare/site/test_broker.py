from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection

from healthcare.site.broker import Transport


@pytest.fixture
def open_queue(tmp_path):
    connections = []

    def open_queue(name="clips"):
        connections.append(Connection(transport=Transport, transport_options={"folder": str(tmp_path)}))
        return connections[-1].SimpleQueue(name, no_ack=True)

    yield open_queue
    for connection in connections:
        connection.close()


def take(queue):
    try:
        return [queue.get_nowait().payload]
    except Empty:
        return []


def test_messages_come_in_order_and_from_their_own_queue(open_queue):
    clips, backlog = open_queue("clips"), open_queue("backlog")
    for number in range(3):
        clips.put({"number": number})
    assert (take(backlog), clips.qsize()) == ([], 3)
    assert [take(clips) for _ in range(4)] == [[{"number": 0}], [{"number": 1}], [{"number": 2}], []]


def test_readers_racing_a_writer_get_each_message_whole_and_once(open_queue):
    writer, readers = open_queue(), [open_queue() for _ in range(3)]

    def write():
        for number in range(60):
            writer.put([number, "padding" * 20_000])

    def read(reader):
        numbers = []
        while not writing.done() or reader.qsize():
            numbers += [number for number, _ in take(reader)]
        return numbers

    with ThreadPoolExecutor(4) as threads:
        writing = threads.submit(write)
        assert sorted(number for numbers in threads.map(read, readers) for number in numbers) == list(range(60))


def test_a_message_emptied_by_a_power_cut_does_not_stop_the_rest(open_queue, tmp_path):
    queue = open_queue()
    queue.put([1])
    (tmp_path / "clips" / "0.json").touch()
    assert (take(queue), queue.qsize()) == ([[1]], 0)
