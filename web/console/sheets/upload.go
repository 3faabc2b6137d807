package sheets

import (
	"cmp"
	"errors"
	"io"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/problem"
	views "github.com/shelflife/shelflife/views/sheets"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

func (p Pages) showUpload(c echo.Context) error {
	likely, err := p.Importer.LikelyPurpose(c.Request().Context())
	if err != nil {
		return err
	}
	form := ui.Form{Values: url.Values{"purpose": {cmp.Or(c.QueryParam("purpose"), string(likely))}}}
	return console.Render(c, views.UploadPage(form, p.Batches.MaxRows()))
}

func (p Pages) upload(c echo.Context) error {
	saved, err := p.receive(c)
	if err != nil {
		return console.Refuse(c, err, func(form ui.Form) templ.Component { return views.UploadPage(form, p.Batches.MaxRows()) })
	}
	return console.Redirect(c, views.ChoicesURL(saved, url.Values{"purpose": c.Request().Form["purpose"]}))
}

// receive streams the form's file into the database. It leaves the purpose,
// which the form sends first, in the request's Form.
func (p Pages) receive(c echo.Context) (upload.Upload, error) {
	request := c.Request()
	parts, err := request.MultipartReader()
	if err != nil {
		return upload.Upload{}, errUnreadable(err)
	}
	request.Form = url.Values{}
	for {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF):
			return upload.Upload{}, problem.Invalid("required", "Choose a file.").On("file")
		case err != nil:
			return upload.Upload{}, errUnreadable(err)
		case part.FormName() == "purpose":
			const longest = 16
			purpose, err := io.ReadAll(io.LimitReader(part, longest))
			if err != nil {
				return upload.Upload{}, errUnreadable(err)
			}
			request.Form.Set("purpose", string(purpose))
		case part.FormName() == "file" && part.FileName() != "":
			return p.Uploads.Save(request.Context(), console.Actor(c), sheet.NoteFor(part.FileName()), part)
		}
	}
}

func errUnreadable(cause error) error {
	return errors.Join(cause, problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed."))
}
