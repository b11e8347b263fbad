from healthcare.home.models import Home


def the_home() -> Home:
    """Until one is created: a nameless home on UTC."""
    return Home.objects.first() or Home()
