package channels

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/incident"
	view "github.com/shelflife/shelflife/views/channels"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

// test tests what the channel's form holds or, from the list, what is saved.
func (p pages) test(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if c.Request().Form.Has("name") {
		return p.testEdited(c, id)
	}
	delivery, err := p.desk.SendTest(c.Request().Context(), p.store, id, console.Actor(c))
	if err := testFailure(c, delivery, err); err != nil {
		return p.listPage(c, err)
	}
	return console.Done(c, "/channels", i18n.Say("The receiver accepted the test. Check that it reached the right people."))
}

func (p pages) testNew(c echo.Context) error {
	return showTest(c, p.testTyped(c, 0), func(form ui.Form) templ.Component { return view.New(chosenKind(c), form) })
}

func (p pages) testEdited(c echo.Context, id int64) error {
	failure := p.testTyped(c, id)
	channel, log, err := p.channelAndLog(c)
	if err != nil {
		return err
	}
	return showTest(c, failure, func(form ui.Form) templ.Component { return view.Edit(channel, form, log) })
}

func (p pages) testTyped(c echo.Context, id int64) error {
	typed := typedChannel(c)
	typed.ID = id
	delivery, err := p.desk.SendTestBeforeSaving(c.Request().Context(), p.store, typed, console.Actor(c))
	return testFailure(c, delivery, err)
}

// showTest shows the form again, as it was typed, under the test's outcome.
func showTest(c echo.Context, failure error, page func(ui.Form) templ.Component) error {
	if failure != nil {
		return console.Refuse(c, failure, page)
	}
	return console.Render(c, page(ui.Form{
		Values:  c.Request().Form,
		Success: i18n.Say("The receiver accepted the test. Check that it reached the right people, and save the channel to keep what you typed."),
	}))
}

// testFailure returns nil if the test reached all whom it was for.
func testFailure(c echo.Context, delivery incident.Delivery, err error) error {
	switch {
	case err != nil:
		return err
	case delivery.Error != "":
		explanation := ui.T(c.Request().Context(), view.Explain(delivery))
		return problem.Invalid("test_not_delivered", "The test did not arrive. %s (%s)", explanation, delivery.Error)
	case delivery.Refused != "":
		return problem.Invalid("test_not_delivered", "The mail server refused %s. The others got the message.", delivery.Refused).On("to")
	}
	return nil
}
