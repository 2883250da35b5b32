import pytest


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=0-1", 206, slice(0, 2)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=-50", 206, slice(-50, None)),
        ("bytes=10-99999999", 206, slice(10, None)),
        ("bytes=99999999-", 416, slice(0)),
    ],
)
def test_a_stored_file_is_sent_by_range(context, client, make, asked, status, part):
    speaker = make.speaker()
    recording = make.recording(speaker)
    answer = client(speaker.user).get(f"/api/recordings/{recording.id}/audio", headers={"range": asked})
    assert (answer.status_code, answer.content) == (status, context.storage.get(recording.audio_key)[part])
