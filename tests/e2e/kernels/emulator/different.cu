// Shows that a difference is noticed.
static void check_all()
{
    expect("one", 0, 1, 2);
}
