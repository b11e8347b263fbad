from devices.cli import app

app(prog_name="mien-agent")
